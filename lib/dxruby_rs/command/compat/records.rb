# frozen_string_literal: true

module DXRubyRS
  module Command
    module Compat
      # `gets` for a separator that holds a line end, and so must be looked for in the converted text.
      class Records
        def self.spanning_lines?(separator)
          !separator.nil? && separator != "\n" && (separator.empty? || separator.include?("\n"))
        end

        # An empty separator asks for paragraphs.
        def initialize(file, separator)
          @file = file
          @paragraphs = separator.empty?
          @ending = @paragraphs ? "\n\n" : separator
        end

        def read(limit, chomp:)
          skip_empty_lines
          record = @file.getc or return
          record << @file.getc until whole?(record, limit)
          skip_empty_lines
          @file.lineno += 1
          chomp ? record.delete_suffix(@ending) : record
        end

        private

        def whole?(record, limit)
          record.end_with?(@ending) || (limit&.positive? && record.bytesize >= limit) || @file.eof?
        end

        def skip_empty_lines
          return unless @paragraphs

          character = @file.getc
          character = @file.getc while character == "\n"
          @file.ungetc(character) if character
        end
      end
    end
  end
end
