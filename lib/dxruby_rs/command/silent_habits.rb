# frozen_string_literal: true

require_relative "../windows_path"
require_relative "compat/glob"

module DXRubyRS
  module Command
    # Some habits give no error of their own: the game fails later, on a nil or on a class that is missing. This looks
    # for them among the file names that are written out in a script.
    class SilentHabits
      QUESTION = /\b(?:Dir\s*\[|Dir\.(?:glob|exists?\?)|File(?:Test)?\.(?:exists?|file|directory)\?|Pathname\b)(.*)/n
      TEXT_READING = /\b(?:open|(?:File|IO)\.(?:new|read|readlines|foreach))\b(?!.*(?:["']r\+?b|binmode))(.*)/n
      LITERAL = /"([^"#\0]+)"|'([^'\0]+)'/n
      SAMPLE_BYTES = 4096

      def initialize(script)
        @code = Disk.file?(script) ? Disk.binread(script) : ""
        @folders = [".", Disk.dirname(script)]
      end

      # A clause that names one, or nil.
      def first
        misspelt = names_after(QUESTION).find { |name| @folders.any? { matches_more_on_windows?(name, _1) } }
        return "only Windows finds #{Strings.utf8(misspelt)} by that spelling" if misspelt

        text = names_after(TEXT_READING).find { |name| @folders.any? { windows_text?(File.join(_1, name)) } }
        "#{Strings.utf8(text)} is text in CR LF or Shift_JIS" if text
      end

      private

      # A leading slash usually follows a folder's name.
      def names_after(call)
        literals = @code.scan(call).join("\n").scan(LITERAL).flatten.compact
        literals.map { Strings.file_name(_1.gsub("\\\\", "\\").delete_prefix("/")) }
      end

      def matches_more_on_windows?(pattern, base)
        Compat::Glob.new(0, base).find(pattern).size > Disk.glob(pattern, base:).size
      end

      def windows_text?(path)
        return false unless Disk.file?(path) && Disk.size?(path)

        sample = Disk.binread(path, SAMPLE_BYTES)
        lines = sample[/.*\n/mn] || sample
        validity = [Encoding::UTF_8, Encoding::Windows_31J].map { lines.dup.force_encoding(_1).valid_encoding? }
        !sample.include?("\0") && (sample.include?("\r\n") || validity == [false, true])
      end
    end
  end
end
