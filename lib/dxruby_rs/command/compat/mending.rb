# frozen_string_literal: true

require_relative "bare_proc"

module DXRubyRS
  module Command
    module Compat
      # The edits that a script gets as it is loaded, for what only its own code can reach. No line moves.
      module Mending
        LAST_LINE = /\$_\b/n
        LINE_READERS = %i[gets readline].freeze

        class << self
          # Nil if the code needs nothing.
          def mended(source)
            edits = last_line_edits(source) + BareProc.new(source).edits
            source.edited(edits) if edits.any?
          rescue SyntaxError, ArgumentError
            # Ruby reports bad code, or an unknown encoding, when it reads the file itself.
            nil
          end

          private

          # Ruby's `gets` sets its caller's `$_`. TextFile's is written in Ruby, and cannot.
          def last_line_edits(source)
            return [] unless source.bytes.match?(LAST_LINE)

            nodes = RubySource.nodes(source.tree)
            calls = nodes.select { _1.type == :CALL && LINE_READERS.include?(_1.children[1]) }
            with_blocks = nodes.select { _1.type == :ITER }.map { source.range_of(_1.children.first) }
            calls.reject { with_blocks.include?(source.range_of(_1)) }.flat_map { source.around(_1, "($_ = ", ")") }
          end
        end
      end
    end
  end
end
