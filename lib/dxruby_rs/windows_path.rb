# frozen_string_literal: true

require_relative "folder_index"
require_relative "strings"

module DXRubyRS
  # The one rule by which a path that was written on Windows finds its file.
  module WindowsPath
    ROOT = %r{\A(?:(?:[A-Za-z]:)?/+)?}n

    class << self
      # The path as given, if that exists. Otherwise `\` separates folders too, and each part is matched in any letter
      # case and without its trailing dots and spaces. A part that matches nothing stays as it is.
      def resolve(path, base = nil)
        return as_text(path) if path.encoding.ascii_compatible? && Disk.entry?(within(base, path))

        name = with_slashes(path)
        root = name.b[ROOT]
        parts = name.b.delete_prefix(root).split("/", -1).map { _1.force_encoding(Encoding::UTF_8) }
        parts.reduce(root.force_encoding(Encoding::UTF_8)) { |found, part| extended(found, part, base) }
      end

      # As `resolve`, but the last part keeps its spelling.
      def resolve_folder(path)
        return as_text(path) if path.encoding.ascii_compatible? && Disk.entry?(path)

        folder, slash, name = with_slashes(path).b.rpartition("/").map { _1.dup.force_encoding(Encoding::UTF_8) }
        resolve(folder + slash) + name
      end

      # Shift_JIS is converted first, since its characters can hold the byte of `\`.
      def with_slashes(path) = Strings.file_name(path).b.tr("\\", "/").force_encoding(Encoding::UTF_8)

      private

      # Windows names files in text, so the extension needs an encoding there. No byte changes.
      def as_text(path)
        undeclared = !path.ascii_only? && [Encoding::BINARY, Encoding::US_ASCII].include?(path.encoding)
        undeclared ? path.dup.force_encoding(Encoding::UTF_8) : path
      end

      def within(base, path) = base && !File.absolute_path?(path) ? File.join(base, path) : path

      def extended(found, part, base)
        start = found.empty? || found.end_with?("/") ? found : "#{found}/"
        return start + part if part.empty? || Disk.entry?(within(base, start + part))

        start + (FolderIndex.find(within(base, "#{start}."), part) || part)
      end
    end
  end
  private_constant :WindowsPath
end
