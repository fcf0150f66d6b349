# frozen_string_literal: true

require_relative "../ruby_source"

module DXRubyRS
  module Command
    # Until Ruby 3.0, `proc` and `Proc.new` without a block gave the method's own. No Ruby code can reach that block
    # now, so such a method is given a block parameter as its file is loaded.
    module BareProc
      HINT = /\b(?:proc|Proc\.new)\b(?!\s*(?:\{|do\b))/n
      CALL = /\A(proc|Proc\.new)(\(\))?\z/n
      PARAMETERS = /\Adef\s+[^\s(;]+\K(?:[ \t]*\((?<list>(?:[^()]|\(\g<list>\))*)\)|(?<bare>(?![ \t]*=)[^;\r\n#]*|))/n

      class << self
        # Nil if the file needs nothing.
        def mended(path)
          source = RubySource.new(path)
          edits = source.bytes.match?(HINT) ? nodes(source.tree).flat_map { edits_for(_1, source) } : []
          source.edited(edits) if edits.any?
        rescue SyntaxError
          nil
        end

        private

        def children(node) = node.children.grep(RubyVM::AbstractSyntaxTree::Node)
        def method?(node) = %i[DEFN DEFS].include?(node.type)
        def nodes(node) = [node, *children(node).flat_map { nodes(_1) }]

        def edits_for(node, source)
          uses = method?(node) ? bare_procs(node.children.last, source) : []
          return [] if uses.empty?

          name, *declaration = block_parameter(node, source)
          [*declaration, *uses.map { [source.range_of(_1), name] }]
        end

        # Its name, and the edit that declares it if there is none.
        def block_parameter(method, source)
          match = source.text_of(method).match(PARAMETERS)
          list = match[:list] || match[:bare]
          return [list[/&(\w+)\s*\z/n, 1]] if list.match?(/&\w+\s*\z/n)

          from, to = match.offset(0).map { source.range_of(method).begin + _1 }
          ["__block", [from...to, "(#{list}#{"," if list.match?(/\S/n)}&__block)".b]]
        end

        def bare_procs(node, source)
          return [] if method?(node)
          return [node] if %i[VCALL FCALL CALL].include?(node.type) && source.text_of(node).match?(CALL)

          call, *block = children(node)
          (node.type == :ITER ? children(call) + block : children(node)).flat_map { bare_procs(_1, source) }
        end
      end

      # Ruby asks this for each file that it loads.
      RubyVM::InstructionSequence.define_singleton_method(:load_iseq) do |path|
        BareProc.mended(path)&.then { compile(_1, path, path) } if WindowsFiles.own_file?(path)
      end
    end
  end
end
