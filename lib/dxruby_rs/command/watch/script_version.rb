# frozen_string_literal: true

require_relative "statement"

module DXRubyRS
  module Command
    module Watch
      # A Ruby file as it was at one moment.
      class ScriptVersion
        MAGIC_COMMENT = /^\s*#.*(?:coding|frozen[-_]string[-_]literal)\s*[:=].*/in
        DATA_SECTION = /^__END__\r?$.*/mn

        attr_reader :source

        def initialize(path)
          @source = RubySource.read(path)
        end

        # Nil if the file did not compile.
        def statements
          @statements ||= Statement.all_in(source)
        rescue SyntaxError, ArgumentError
          nil
        end

        # The statements that `other` lacks. One that stands twice counts twice.
        def beyond(other)
          spare = other.statements.map(&:identity).tally
          statements.select { (spare[_1.identity] = spare.fetch(_1.identity, 0) - 1).negative? }
        end

        # Whether the two differ only by statements that were added or removed.
        def comparable?(other)
          statements && other.statements && settings == other.settings &&
            shared_with(other) == other.shared_with(self) && statements.none? { _1.methods_called.first == :using }
        end

        # Code that runs only `chosen`. The others stay in place, so that line numbers and here-documents hold.
        def code_for(chosen, known_classes)
          skipped = statements.reject { _1.kind == :namespace } - chosen
          edits = skipped.flat_map { source.around(_1.node, "if false then begin;", ";end end") }
          source.edited(edits + known_classes.flat_map { without_superclass(_1.node) })
        end

        protected

        def settings = [source.bytes.scan(MAGIC_COMMENT), source.bytes[DATA_SECTION]]
        def shared_with(other) = (statements - beyond(other)).map(&:identity)

        private

        # `class Ship < Struct.new(:x)` would name another superclass the second time.
        def without_superclass(node)
          name, superclass = node.children
          return [] unless node.type == :CLASS && superclass

          range = source.range_of(name).end...source.range_of(superclass).end
          [[range, "\n" * source.bytes[range].count("\n")]]
        end
      end
    end
  end
end
