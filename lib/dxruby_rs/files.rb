# frozen_string_literal: true

module DXRubyRS
  # Finds and writes files for programs that were written on Windows.
  module Files
    # A precompiled gem has a folder for each Ruby's extension.
    PRECOMPILED = "/#{RUBY_VERSION[/\d+\.\d+/]}".freeze
    EXTENSION = "dxruby_rs#{PRECOMPILED if FileTest.directory?(__dir__ + PRECOMPILED)}/dxruby_rs".freeze

    class << self
      # The bundled fonts, and the libraries that lie beside the extension.
      def own_folders
        libraries = File.dirname($LOAD_PATH.resolve_feature_path(EXTENSION).last).delete_suffix(PRECOMPILED)
        [File.expand_path("../../fonts", __dir__), libraries]
      end

      # Leaves an existing file as it was unless the whole new one could be written.
      def write(path, bytes)
        target = locate(path)
        FileTest.exist?(target) && !FileTest.file?(target) ? File.binwrite(target, bytes) : replace(target, bytes)
      rescue SystemCallError => e
        raise DXRuby::DXRubyError, "cannot save #{Strings.utf8(path)}: #{e.class.new.message}", cause: nil
      end

      # The path as given if that exists. Otherwise `\` separates folders too, and each part is
      # matched as Windows would: in any letter case, and without its trailing dots and spaces.
      def locate(path)
        return path if path.encoding.ascii_compatible? && FileTest.exist?(path)

        name = Strings.utf8(path).tr("\\", "/")
        return name if name.empty? || FileTest.exist?(name)

        root = name[%r{\A(?:[A-Za-z]:)?/+}]
        name.delete_prefix(root.to_s).split("/").reduce(root || ".") do |folder, part|
          File.join(folder, entry_like(part, folder))
        end
      end

      private

      def entry_like(part, folder)
        return part if FileTest.exist?(File.join(folder,
                                                 part)) || !FileTest.directory?(folder) || !File.readable?(folder)

        wanted = folded(part)
        entries = Dir.children(folder, encoding: Encoding::UTF_8)
        entries.select { _1.valid_encoding? && folded(_1) == wanted }.min || part
      end

      # Names that passed through macOS have their kana and accents decomposed.
      def folded(name)
        (name.ascii_only? ? name : name.unicode_normalize).downcase.sub(/[. ]+\z/, "")
      end

      def replace(path, bytes)
        target = File.realdirpath(path)
        draft = File.join(File.dirname(target), ".dxruby-#{Random.urandom(8).unpack1("H*")}")
        raise Errno::EACCES if FileTest.exist?(target) && !File.writable?(target)

        File.binwrite(draft, bytes)
        File.chmod(File.stat(target).mode, draft) if FileTest.exist?(target)
        File.rename(draft, target)
      ensure
        File.delete(draft) if draft && FileTest.exist?(draft)
      end
    end
  end
  private_constant :Files
end
