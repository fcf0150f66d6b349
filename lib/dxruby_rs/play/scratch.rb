# frozen_string_literal: true

module DXRubyRS
  module Play
    # Save folders in a temporary place, which stand in for the player's.
    class Scratch
      @made = []
      @mirrors = []
      # Unlike `at_exit`, this comes after the tests that Minitest runs from there, and after a game's last save.
      ObjectSpace.define_finalizer(@made, proc { remove_all })

      class << self
        attr_reader :made, :mirrors

        # A forked child leaves those of its parent alone.
        def remove_all
          mirrors.each(&:write_back).clear
          made.each { |process, root| remove_tree(root) if process == Process.pid }
        end

        # It follows no link.
        def remove_tree(path)
          return Disk.delete(path) if Disk.symlink?(path) || !Disk.directory?(path)

          Disk.entries_in(path).each { remove_tree(File.join(path.b, _1)) }
          Disk.rmdir(path)
        rescue SystemCallError
          # The game has removed it itself, or still has it open.
          nil
        end
      end

      def initialize
        @paths = {}
      end

      # The first call for a folder fills it with `entries`.
      def path(folder, entries = [])
        @paths[folder] ||= SaveDir.make(File.join(root, folder)).tap { FolderCopy.write(_1, entries) }
        SaveDir.make(@paths[folder])
      end

      # The "save_dir" lines of a recording that starts from these folders as they are now.
      def events = @paths.map { |folder, path| ["save_dir", folder, FolderCopy.read(path)] }

      # The game may have kept a path, so each becomes a link to the player's own folder.
      def lead_to_real_folders
        @paths.each do |folder, path|
          real = SaveDir.make(SaveDir.real_path(folder))
          Host.windows? ? Scratch.mirrors << Mirror.new(real, path) : replace_by_link(path, real)
        rescue SystemCallError => e
          warn "dxruby: what the game now saves in #{path} will not be kept: #{e.class.new.message}"
        end
      end

      private

      def replace_by_link(path, real)
        Disk.symlink(real, link = File.join(root, "%link"))
        Scratch.remove_tree(path)
        Disk.rename(link, path)
      end

      def root = @root ||= make_root

      # Dir.mktmpdir would take from the clock and the seeds, whose values belong to the game.
      def make_root
        name = "dxruby-saves-#{[Process.pid, Object.new].hash.abs.to_s(36)}"
        path = File.join(Strings.file_name(System.temporary_folder), name)
        Disk.mkdir(path, 0o700)
        Scratch.made << [Process.pid, path]
        path
      end
    end
  end
end
