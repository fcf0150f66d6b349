# frozen_string_literal: true

require_relative "../../ruby_source"

module DXRubyRS
  module Command
    module Watch
      # A statement at the top of a file or of a class's body.
      class Statement
        VISIBILITY = %i[private protected public module_function private_class_method public_class_method].freeze
        DECLARATIONS = %i[require require_relative attr_reader attr_writer attr_accessor include extend].freeze
        # The nodes that hold the name of a constant, or a Symbol.
        NAMING = %i[CONST COLON2 COLON3 LIT SYM].freeze
        CALLS = %i[FCALL VCALL].freeze

        class << self
          # Each class is followed by the statements in it.
          def all_in(source, scope = source.tree, owners = [])
            body = scope.children.last
            nodes = body&.type == :BLOCK ? body.children : [body]
            nodes.compact.reject { source.text_of(_1).empty? }.flat_map do |node|
              statement = new(node, owners)
              next [statement] unless statement.kind == :namespace

              [statement, *all_in(source, node.children.last, [*owners, statement.name])]
            end
          end

          # The code without its layout and comments. Unlike a node's text, it has the bodies of here-documents.
          def shape_of(part)
            case part
            when RubyVM::AbstractSyntaxTree::Node then [part.type, *shape_of(part.children)]
            when Array then part.map { shape_of(_1) }
            else part
            end
          end
        end

        # `kind` is :namespace, :method, :constant, :visibility, :declaration, or :code for anything else.
        attr_reader :node, :owners, :kind, :name

        def initialize(node, owners)
          @node = node
          @owners = owners
          @kind, @name = classify(node)
        end

        # What is equal in two versions of a file if this statement has not been edited.
        def identity = @identity ||= [owners, Statement.shape_of(kind == :namespace ? node.children[...-1] : node)]

        # What it defines.
        def subject = [owners, kind, name]

        def contains?(type) = RubySource.nodes(node).any? { _1.type == type }

        # The constants and Symbols that it uses once, and not in each frame.
        def names_used
          return [] if kind == :visibility

          parts = kind == :namespace ? RubySource.children(node)[1...-1] : [node]
          names_in(parts.flat_map { outside_the_loop(_1) }, NAMING)
        end

        def methods_called = names_in(RubySource.nodes(node), CALLS)

        # The constants and methods whose results it keeps with `||=`.
        def names_memoized
          assignments = RubySource.nodes(node).select { _1.type == :OP_ASGN_OR }
          names_in(assignments.flat_map { RubySource.nodes(_1) }, NAMING + CALLS)
        end

        private

        def classify(node)
          first, second = node.children
          case node.type
          when :CLASS, :MODULE then [:namespace, first.children.last]
          when :SCLASS then if_lasting(first, [:namespace, Statement.shape_of(first)])
          when :DEFN then [:method, first]
          when :DEFS then if_lasting(first, [:method, second])
          when :CDECL then first.is_a?(Symbol) ? [:constant, first] : [:code]
          when *CALLS then classify_call(first, second)
          else [:code]
          end
        end

        def classify_call(name, arguments)
          return [DECLARATIONS.include?(name) ? :declaration : :code] unless VISIBILITY.include?(name)

          definition = arguments && RubySource.children(arguments).find { %i[DEFN DEFS].include?(_1.type) }
          definition ? classify(definition) : [:visibility]
        end

        # A local variable is gone by the time of a reload.
        def if_lasting(receiver, answer) = %i[SELF CONST COLON2 COLON3].include?(receiver.type) ? answer : [:code]

        def names_in(nodes, types) = nodes.select { types.include?(_1.type) }.flat_map { _1.children.grep(Symbol) }

        def window_loop?(part)
          receiver, method = part.children.first.children if part.type == :ITER
          method == :loop && receiver.children.last == :Window
        end

        def outside_the_loop(part)
          return [] if window_loop?(part)

          [part, *RubySource.children(part).flat_map { outside_the_loop(_1) }]
        end
      end
    end
  end
end
