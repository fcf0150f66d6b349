# frozen_string_literal: true

require "set"
require_relative "../ruby_source"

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
        @source = RubySource.new(path)
      end

      def reload
        source = RubySource.new(@path)
        known = statements(@source).to_set(&:identity)
        code = source.edited(statements(source).flat_map { edits_for(_1, source, known.include?(_1.identity)) })
        RubySource.quietly { TOPLEVEL_BINDING.dup.eval(code, @path, 1) }
        @source = source
      end

      private

      # `owners` names the classes around it.
      Statement = Struct.new(:node, :owners, :text) do
        def namespace? = NAMESPACES.include?(node.type)
        def identity = [owners, namespace? ? text[/.*/] : text]
      end
      private_constant :Statement

      # A skipped statement stays in place, so that line numbers and here-documents hold.
      def edits_for(statement, source, known)
        return known ? without_superclass(statement.node, source) : [] if statement.namespace?
        return [] if runs_again?(statement, known)

        range = source.range_of(statement.node)
        [[range.begin...range.begin, "if false then begin;"], [range.end...range.end, ";end end"]]
      end

      def runs_again?(statement, known)
        return true if DEFINITIONS.include?(statement.node.type) || statement.text.match?(VISIBILITY)

        !known && (statement.owners.any? || statement.node.type == :CDECL || statement.text.start_with?("require"))
      end

      # `class Ship < Struct.new(:x)` would name another superclass the second time.
      def without_superclass(node, source)
        name, superclass = node.children
        return [] unless node.type == :CLASS && superclass

        range = source.range_of(name).end...source.range_of(superclass).end
        [[range, "\n" * source.bytes[range].count("\n")]]
      end

      def statements(source, scope = source.tree, owners = [])
        body = scope.children.last
        nodes = body&.type == :BLOCK ? body.children : [body]
        nodes.compact.reject { source.text_of(_1).empty? }.flat_map do |node|
          statement = Statement.new(node, owners, source.text_of(node))
          next [statement] unless statement.namespace?

          [statement, *statements(source, node.children.last, [*owners, source.text_of(node.children.first)])]
        end
      end
    end
  end
end
