# frozen_string_literal: true

require_relative "../../windows_path"

module DXRubyRS
  module Command
    module Compat
      # Dir.glob in any letter case, and in Windows' order.
      #
      # Ruby ignores FNM_CASEFOLD in a glob. So the folders before the first wildcard are found by WindowsPath, which
      # need not list them, and each letter after them becomes a class of its two cases.
      class Glob
        WILDCARD = /[*?\[\\]/
        BRACES = /\\.|(?<braces>\{(?:\\.|[^{}\\]|\g<braces>)*\})/m
        COMMA = /(?:\\.|(?<braces>\{(?:\\.|[^{}\\]|\g<braces>)*\})|[^,])*/m
        PIECE = /\\.|\[[!^]?(?:\\.|[^\]\\])*\]|./m

        # NTFS lists names in the order of their capitals.
        def self.order_of(name) = [name.valid_encoding? ? name.upcase.b : name.b, name.b]

        def initialize(flags, base)
          @flags = flags
          @base = base
        end

        # `\` escapes, as it does on Windows. If that finds nothing, it separates folders.
        def find(pattern)
          text = Strings.file_name(pattern)
          return Disk.glob(pattern, @flags, base: @base) unless text.valid_encoding?

          found = alternatives(text).flat_map { matches(_1) }
          found.empty? && text.include?("\\") ? find(text.tr("\\", "/")) : found
        end

        private

        # The patterns that the braces stand for, in their order.
        def alternatives(pattern)
          match = pattern.enum_for(:scan, BRACES).map { Regexp.last_match }.find { _1[:braces] }
          return [pattern] unless match

          choices(match[:braces][1...-1]).flat_map { alternatives(match.pre_match + _1 + match.post_match) }
        end

        def choices(list)
          first = list[COMMA]
          first == list ? [list] : [first, *choices(list[(first.size + 1)..])]
        end

        def matches(pattern)
          wildcard = pattern.index(WILDCARD)
          plain = wildcard ? pattern[0, wildcard].sub(%r{[^/]*\z}, "") : pattern
          folded = WindowsPath.resolve(plain, @base) + pattern.delete_prefix(plain).gsub(PIECE) { either_case(_1) }
          Disk.glob(folded, @flags, base: @base).sort_by { |path| path.b.split("/").map { Glob.order_of(utf8(_1)) } }
        end

        def utf8(bytes) = bytes.force_encoding(Encoding::UTF_8)

        def either_case(piece)
          other = piece.swapcase
          return piece if other == piece || other.size != piece.size
          return "[#{piece}#{other}]" unless piece.start_with?("[")

          # The members go in twice. A `-` at either end must not join the two into a range.
          negation, members = piece.match(/\A\[([!^]?)(.*)\]\z/m).captures
          members = members.gsub(/\A-|(?<!\\)-\z/) { "\\-" }
          "[#{negation}#{members}#{members.swapcase}]"
        end
      end
    end
  end
end
