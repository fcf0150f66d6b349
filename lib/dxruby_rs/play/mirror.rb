# frozen_string_literal: true

module DXRubyRS
  module Play
    # A scratch folder that serves as a link to a real one, on Windows, where a true link needs a privilege.
    # It starts as a copy, and what changes in it is written back.
    class Mirror
      def initialize(real, scratch)
        @real = real
        @scratch = scratch
        Scratch.remove_tree(scratch)
        FolderCopy.write(SaveDir.make(scratch), FolderCopy.read(real))
        @stamps = stamps
      end

      def write_back
        now = stamps
        (@stamps.keys - now.keys).each { Scratch.remove_tree(File.join(@real, _1)) }
        now.each { |name, stamp| copy(name) unless stamp == @stamps[name] }
        @stamps = now
      rescue SystemCallError
        # A file is in use or was just removed. The next call tries again.
        nil
      end

      private

      def stamps
        names = Disk.glob("**/*", File::FNM_DOTMATCH, base: @scratch) - ["."]
        names.to_h { |name| [name, Disk.stat(File.join(@scratch, name)).then { [_1.mtime, _1.size] }] }
      end

      def copy(name)
        source = File.join(@scratch, name)
        target = File.join(@real, name)
        Disk.directory?(source) ? SaveDir.make(target) : Files.replace(target, Disk.binread(source))
      end
    end
  end
end
