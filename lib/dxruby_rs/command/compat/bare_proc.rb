# frozen_string_literal: true

require_relative "../../ruby_source"

module DXRubyRS
  module Command
    module Compat
      # Until Ruby 3.0, `proc`, `lambda` and `Proc.new` without a block gave the method's own. No Ruby code can reach
      # that block now, so such a method is given a block parameter as its file is loaded.
      #
      # Only the run can tell whether `proc` is Kernel's or a class's own. So the call stays, and the block stands in
      # only where the call raises for want of one.
      class BareProc
        MAY_HAVE_ONE = /\b(?:proc|lambda|Proc\s*(?:\.|::)\s*new)\b(?!\s*(?:\{|do\b))/n
        DOT = /\s*(?:\.|::)\s*/n
        CALL = /\A(?:(?:(?:self|(?:::)?Kernel)#{DOT})?(?:proc|lambda)|\S*Proc#{DOT}new)(?:\(\s*\))?\z/n
        METHODS = %i[DEFN DEFS].freeze
        ADDED_NAME = "__block"

        def initialize(source)
          @source = source
        end

        def edits
          return [] unless @source.bytes.match?(MAY_HAVE_ONE)

          RubySource.nodes(@source.tree).select { METHODS.include?(_1.type) }.flat_map { edits_for(_1) }
        end

        private

        def edits_for(method)
          scope = method.children.last
          calls = bare_calls(scope)
          return [] if calls.empty?

          parameters = scope.children[1]
          block = block_argument(parameters)
          fallback = ";rescue ::ArgumentError;$!.message.end_with?('Proc object without a block') ? " \
                     "::Kernel.proc(&#{block || variable(ADDED_NAME)}) : ::Kernel.raise;end)"
          wrapped = calls.flat_map { @source.around(_1, "(begin;", fallback) }
          block ? wrapped : [*wrapped, declaration(parameters)]
        end

        # What follows `&` to pass the method's block on, or nil if the method does not declare one.
        def block_argument(parameters)
          text = @source.text_of(parameters)
          return "->(*, &block) { block }.call(...)" if text.match?(/(\A|,)\s*\.\.\.\z/n)
          return "" if text.match?(/(\A|,)\s*&\z/n)

          name = parameters.children.last
          variable(name) if name
        end

        # A parameter's default cannot name a later parameter, though the block is in place by then.
        def variable(name) = "::Kernel.binding.local_variable_get(:#{name})"

        # Without parameters, their node ends after the method's name or after its opening bracket.
        def declaration(parameters)
          place = @source.range_of(parameters).end
          text = case @source.text_of(parameters)
                 when /\(\z/n then "&#{ADDED_NAME}"
                 when /\A(def\s|\z)/n then "(&#{ADDED_NAME})"
                 else ",&#{ADDED_NAME}"
                 end
          [place...place, text]
        end

        # In `{ proc: }` the call is also the key.
        def bare_call?(node)
          return false unless %i[VCALL FCALL CALL].include?(node.type) && @source.text_of(node).match?(CALL)

          !@source.bytes[@source.range_of(node).end, 2].match?(/\A:(?!:)/n)
        end

        def bare_calls(node)
          return [] if METHODS.include?(node.type) || node.type == :DEFINED
          return [node] if bare_call?(node)

          children = RubySource.children(node)
          # The first child of an ITER is a call that has a block.
          children = RubySource.children(children.shift) + children if node.type == :ITER
          children.flat_map { bare_calls(_1) }
        end
      end
    end
  end
end
