# frozen_string_literal: true

module DXRubyRS
  # Strings as DXRuby programs hold them.
  module Strings
    # Without a declared encoding, text that is not UTF-8 is taken to be from Japanese Windows.
    def self.utf8(string)
      if [Encoding::BINARY, Encoding::US_ASCII].include?(string.encoding)
        string = string.dup.force_encoding(Encoding::UTF_8)
        string.force_encoding(Encoding::Windows_31J) unless string.valid_encoding?
      end
      string.encode(Encoding::UTF_8, invalid: :replace, undef: :replace)
    end

    # In UTF-8, as names on disk are. Bytes that are text in no encoding stay as they are.
    def self.file_name(string)
      text = utf8(string)
      text.include?("\uFFFD") && string.encoding.ascii_compatible? ? string.dup.force_encoding(Encoding::UTF_8) : text
    end
  end
  private_constant :Strings
end
