# frozen_string_literal: true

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

    attr_reader :bytes

    def initialize(path)
      @bytes = File.binread(path).delete_prefix("\uFEFF".b)
    end

    def tree = @tree ||= RubySource.quietly { RubyVM::AbstractSyntaxTree.parse(edited([])) }

    def range_of(node) = offset(node.first_lineno, node.first_column)...offset(node.last_lineno, node.last_column)

    def text_of(node) = bytes[range_of(node)]

    # Each edit is a range of bytes and its replacement. A magic comment overrules the encoding, as in a file.
    def edited(edits)
      edits.sort_by { |range, _| -range.begin }.each_with_object(bytes.dup) { |(range, text), code| code[range] = text }
           .force_encoding(Encoding::UTF_8)
    end

    private

    def offset(line, column)
      @line_starts ||= bytes.each_line.with_object([0]) { |text, starts| starts << (starts.last + text.size) }
      @line_starts[line - 1] + column
    end
  end
  private_constant :RubySource
end
