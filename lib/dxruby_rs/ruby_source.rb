# frozen_string_literal: true

require_relative "disk"

module DXRubyRS
  # A Ruby file's syntax tree, and edits to its text by the places of nodes.
  class RubySource
    # Without the warnings that Ruby gives for redefinitions, or gave when it first read the file.
    def self.quietly
      verbose = $VERBOSE
      $VERBOSE = nil
      yield
    ensure
      $VERBOSE = verbose
    end

    def self.read(path) = new(Disk.binread(path))

    def self.children(node) = node.children.grep(RubyVM::AbstractSyntaxTree::Node)

    # The node, and all that are below it.
    def self.nodes(node) = [node, *children(node).flat_map { nodes(_1) }]

    attr_reader :bytes

    def initialize(bytes)
      @bytes = bytes.b.delete_prefix("\uFEFF".b)
    end

    def tree = @tree ||= RubySource.quietly { RubyVM::AbstractSyntaxTree.parse(edited([])) }

    # `name` is the code's `__FILE__`, and `path` gives its `__dir__`.
    def compile(name, path = name) = RubySource.quietly { RubyVM::InstructionSequence.compile(edited([]), name, path) }

    def range_of(node) = offset(node.first_lineno, node.first_column)...offset(node.last_lineno, node.last_column)

    def text_of(node) = bytes[range_of(node)]

    # Each edit is a range of bytes and its replacement. Insertions at one place keep their order.
    # A magic comment overrules the encoding, as in a file.
    def edited(edits)
      code = bytes.dup
      in_order = edits.sort_by.with_index { |(range, _), index| [range.begin, index] }
      in_order.reverse_each { |range, text| code[range] = text.b }
      code.force_encoding(Encoding::UTF_8)
    end

    # The edits that put a node between two texts.
    def around(node, before, after)
      range = range_of(node)
      [[range.begin...range.begin, before], [range.end...range.end, after]]
    end

    private

    def offset(line, column)
      @line_starts ||= bytes.each_line.with_object([0]) { |text, starts| starts << (starts.last + text.size) }
      @line_starts[line - 1] + column
    end
  end
  private_constant :RubySource
end
