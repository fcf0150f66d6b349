# frozen_string_literal: true

require_relative "script_version"

module DXRubyRS
  module Command
    module Watch
      # Runs an edited Ruby file again, but only its methods and the statements that are new.
      #
      # That serves only if nothing was removed, and nothing has been made from what changed. So it declines a method or
      # a constant that the set-up used, and any other code that has run already, the loop's own block above all.
      class RubyReloader
        # `name` is the file's `__FILE__`. It is `half_reloaded` after an edit that raised.
        Script = Struct.new(:name, :version, :half_reloaded)
        private_constant :Script

        def initialize(main_name, running_code)
          @main_name = main_name
          @running = running_code
          @scripts = {}
        end

        def follow(path, name)
          @scripts[path] ||= Script.new(name, ScriptVersion.new(path))
        end

        # Whether the game now has the edit.
        def reload(path)
          script = @scripts.fetch(path)
          edited = ScriptVersion.new(path)
          return false unless ran_whole?(script)
          return true if edited.source.bytes == script.version.source.bytes
          return false unless fits?(script, edited)

          code = compiled(path, script, edited) or return false
          script.half_reloaded = true
          RubySource.quietly { code.eval }
          script.half_reloaded = false
          script.version = edited
          true
        end

        private

        # A file that failed halfway is not among the features. Nor is one for `load`, which may be meant to run whole.
        def ran_whole?(script)
          !script.half_reloaded && (script.name == @main_name || $LOADED_FEATURES.include?(script.name))
        end

        def fits?(script, edited)
          return false unless edited.comparable?(script.version)

          added = edited.beyond(script.version)
          removed = script.version.beyond(edited)
          redefined = added.select { %i[method constant].include?(_1.kind) }.map(&:subject)
          return false unless removed.all? { redefined.include?(_1.subject) }

          too_late = names_in_use + @running.under_way(script.name)
          new_classes = added.select { _1.kind == :namespace }.map { [*_1.owners, _1.name] }
          added.all? { new_classes.include?(_1.owners) || can_add?(_1, too_late) }
        end

        def can_add?(statement, too_late)
          case statement.kind
          when :method then !too_late.include?(statement.name) && !statement.contains?(:OP_ASGN_OR)
          when :constant then !too_late.include?(statement.name) && !statement.contains?(:LVAR)
          else statement.kind != :code
          end
        end

        def statements = @scripts.values.flat_map { _1.version.statements || [] }

        # The methods and constants from which something lasting may have been made.
        def names_in_use
          constructing = statements.select { _1.name == :initialize }.flat_map(&:methods_called)
          early = [:initialize, *constructing, *@running.called_in_setup(@scripts.values.map(&:name))]
          early_code = statements.select { _1.kind != :method || early.include?(_1.name) }
          early | early_code.flat_map(&:names_used) | statements.flat_map(&:names_memoized) | names_defined_twice
        end

        # A second definition usually wraps or replaces the first. A class's own `x` and its instances' count as one.
        def names_defined_twice
          definitions = statements.select { %i[method constant].include?(_1.kind) }
          definitions.map(&:subject).tally.select { |_, count| count > 1 }.keys.map(&:last)
        end

        # Nil if skipping statements has broken the syntax.
        def compiled(path, script, edited)
          added = edited.beyond(script.version)
          known_classes = edited.statements.select { _1.kind == :namespace } - added
          code = edited.code_for(added | repeatable(edited), known_classes)
          code = ScriptLoading.mender&.call(RubySource.new(code)) || code
          RubySource.new(code).compile(script.name, path)
        rescue SyntaxError
          nil
        end

        # Unedited methods are defined again too, so that errors name their new lines. That would undo a wrapping.
        def repeatable(version)
          wrapped = names_defined_twice | statements.select { _1.kind == :code }.flat_map(&:names_used)
          version.statements.select { _1.kind == :visibility || (_1.kind == :method && !wrapped.include?(_1.name)) }
        end
      end
    end
  end
end
