# frozen_string_literal: true

require_relative "host"
require_relative "windows_path"

module DXRubyRS
  # Finds the files that DXRuby's classes load, and writes those that they save.
  module Files
    # A precompiled gem has a folder for each Ruby's extension.
    PRECOMPILED = "/#{RUBY_VERSION[/\d+\.\d+/]}".freeze
    EXTENSION = "dxruby_rs#{PRECOMPILED if Disk.directory?(__dir__ + PRECOMPILED)}/dxruby_rs".freeze
    # One write cannot be interrupted.
    WRITE_BYTES = 8 << 20
    # A hundredth of a second apart.
    RENAME_TRIES = 200

    class << self
      # The bundled fonts, and the libraries that lie beside the extension.
      def own_folders
        libraries = File.dirname($LOAD_PATH.resolve_feature_path(EXTENSION).last).delete_suffix(PRECOMPILED)
        [File.expand_path("../../fonts", __dir__), libraries]
      end

      # The file that Windows would have found.
      def locate(path)
        found = WindowsPath.resolve(path)
        return found if Disk.exist?(found)

        # The file may be newer than its folder's index.
        FolderIndex.forget
        found = WindowsPath.resolve(path)
        Disk.stat(found)
        found
      rescue SystemCallError => e
        refuse "cannot load #{Strings.utf8(path)}: #{e.class.new.message}#{search_of(found)}"
      end

      # Folders are found as on Windows, but the file gets the very name that was given.
      def write(path, bytes)
        target = WindowsPath.resolve_folder(path)
        Disk.exist?(target) && !Disk.file?(target) ? Disk.binwrite(target, bytes) : replace(target, bytes)
      rescue SystemCallError => e
        refuse "cannot save #{Strings.utf8(path)}: #{e.class.new.message}"
      end

      # Leaves an existing file as it was unless the whole new one could be written.
      def replace(path, bytes)
        target = Disk.realdirpath(path)
        raise Errno::EACCES if Disk.exist?(target) && !Disk.writable?(target)

        FolderIndex.changing(target) { replace_by_draft(target, bytes) }
      end

      private

      # The error starts at the program's line.
      def refuse(message)
        raise DXRuby::DXRubyError, message, caller.drop_while { _1.start_with?(__dir__) }, cause: nil
      end

      def search_of(path)
        folder = Disk.dirname(Disk.absolute_path(path))
        " (looked in #{Strings.utf8(folder)}#{", which does not exist" unless Disk.exist?(folder)})"
      end

      # The name takes nothing from `rand` or `Random.urandom`, whose values belong to the game in a replay.
      def replace_by_draft(target, bytes)
        draft = File.join(Disk.dirname(target), ".dxruby-#{[Process.pid, Object.new].hash.abs.to_s(36)}")
        0.step(bytes.bytesize, WRITE_BYTES) { Disk.binwrite(draft, bytes.byteslice(_1, WRITE_BYTES), _1) }
        Disk.chmod(Disk.stat(target).mode, draft) if Disk.exist?(target)
        rename_patiently(draft, target)
      ensure
        Disk.delete(draft) if Disk.exist?(draft)
      end

      # Windows refuses while anyone has the old file open, as a virus scanner or `dxruby --watch` does for a moment.
      def rename_patiently(draft, target, tries = RENAME_TRIES)
        Disk.rename(draft, target)
      rescue Errno::EACCES
        raise unless Host.windows? && (tries -= 1).positive?

        # A replay and a test take `sleep` as time passing in the game.
        IO.select(nil, nil, nil, 0.01)
        retry
      end
    end
  end
  private_constant :Files
end
