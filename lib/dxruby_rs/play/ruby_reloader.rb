# frozen_string_literal: true

require "set"

module DXRubyRS
  module Play
    # Runs an edited Ruby file again, but only its definitions and the declarations that have changed.
    class RubyReloader
      NAMESPACES = %i[CLASS MODULE SCLASS].freeze
      DEFINITIONS = %i[DEFN DEFS].freeze
      # These act on the definitions that follow them.
      VISIBILITY = /\A(private|protected|public|module_function|private_class_method)\b/

      def initialize(path)
        @path = path
        @source = read
      end

      def reload
        source = read
        known = statements(@source).to_set(&:identity)
        quietly { TOPLEVEL_BINDING.dup.eval(rewritten(source, known), @path, 1) }
        @source = source
      end

      private

      # `owners` names the classes around it, and `range` is in bytes.
      Statement = Struct.new(:node, :owners, :range, :text) do
        def namespace? = NAMESPACES.include?(node.type)
        def identity = [owners, namespace? ? text[/.*/] : text]
      end
      private_constant :Statement

      def read = File.binread(@path).force_encoding(Encoding::UTF_8).delete_prefix("\uFEFF")

      # A skipped statement stays in place, so that line numbers and here-documents hold.
      def rewritten(source, known)
        edits = statements(source).flat_map { edits_for(_1, known.include?(_1.identity)) }
        edits.sort_by { |range, _| -range.begin }.each_with_object(source.b) { |(range, text), code| code[range] = text }
             .force_encoding(Encoding::UTF_8)
      end

      def edits_for(statement, known)
        return known ? without_superclass(statement.node) : [] if statement.namespace?
        return [] if runs_again?(statement, known)

        range = statement.range
        [[range.begin...range.begin, "if false then begin;"], [range.end...range.end, ";end end"]]
      end

      def runs_again?(statement, known)
        return true if DEFINITIONS.include?(statement.node.type) || statement.text.match?(VISIBILITY)

        !known && (statement.owners.any? || statement.node.type == :CDECL || statement.text.start_with?("require"))
      end

      # `class Ship < Struct.new(:x)` would name another superclass the second time.
      def without_superclass(node)
        name, superclass = node.children
        return [] unless node.type == :CLASS && superclass

        [[range_of(name).end...range_of(superclass).end, "\n" * (superclass.last_lineno - name.last_lineno)]]
      end

      def statements(source)
        @bytes = source.b
        @line_starts = @bytes.each_line.reduce([0]) { |starts, line| starts << (starts.last + line.size) }
        within(quietly { RubyVM::AbstractSyntaxTree.parse(source) }, [])
      end

      def within(scope, owners)
        body = scope.children.last
        nodes = body&.type == :BLOCK ? body.children : [body]
        nodes.compact.reject { range_of(_1).none? }.flat_map do |node|
          statement = Statement.new(node, owners, range_of(node), @bytes[range_of(node)])
          next [statement] unless statement.namespace?

          [statement, *within(node.children.last, [*owners, @bytes[range_of(node.children.first)]])]
        end
      end

      def range_of(node)
        (@line_starts[node.first_lineno - 1] + node.first_column)...(@line_starts[node.last_lineno - 1] + node.last_column)
      end

      # Redefining is the point, so it needs no warning.
      def quietly
        verbose = $VERBOSE
        $VERBOSE = nil
        yield
      ensure
        $VERBOSE = verbose
      end
    end
  end
end
