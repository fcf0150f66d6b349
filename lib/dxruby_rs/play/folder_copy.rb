# frozen_string_literal: true

module DXRubyRS
  module Play
    # A folder's contents as plain values, for a recording to hold.
    #
    # Each entry is `[path, bytes, modified]`: the path within the folder and the bytes in Base64, since neither need be
    # text, and the time in nanoseconds. A folder has no bytes, and comes before what it holds.
    class FolderCopy
      MAX_BYTES = 64 << 20
      MAX_ENTRIES = 10_000
      NANOSECONDS = 1_000_000_000

      class << self
        # A folder that does not exist is empty.
        def read(folder) = Disk.directory?(folder) ? new(folder).entries : []

        def write(folder, entries)
          entries.each do |name, bytes, _|
            path = path_of(folder, name)
            bytes ? Disk.binwrite(path, bytes.unpack1("m")) : SaveDir.make(path)
          end
          restore_times(folder, entries)
        end

        # A recording may come from anyone, so no path in it may lead out of its folder.
        def valid?(entries)
          entries.size <= MAX_ENTRIES && entries.all? do |entry|
            (entry in [String, String | nil, Integer, *]) && inside?(entry.first.unpack1("m"))
          end
        end

        private

        # This comes last, since a new file changes its folder's time.
        def restore_times(folder, entries)
          entries.each do |name, _, modified|
            time = Time.at(Rational(modified, NANOSECONDS))
            Disk.utime(time, time, path_of(folder, name))
          end
        end

        def path_of(folder, name) = File.join(folder.b, name.unpack1("m")).force_encoding(Encoding::UTF_8)

        def inside?(path)
          parts = path.tr(File::ALT_SEPARATOR || "/", "/").split("/", -1)
          parts.any? && !path.include?("\0") && !parts.intersect?(["", ".", ".."])
        end
      end

      attr_reader :entries

      def initialize(folder)
        @folder = folder
        @entries = []
        @bytes = 0
        add_children(folder.b, "".b)
      end

      private

      def add_children(folder, prefix)
        Disk.entries_in(folder).sort.each { add(File.join(folder, _1), prefix + _1) }
      end

      # A link counts as what it leads to, so that nothing in the copy leads back to the original.
      def add(path, name)
        return unless Disk.file?(path) || Disk.directory?(path)

        status = Disk.stat(path)
        count(status.file? ? status.size : 0)
        bytes = [Disk.binread(path)].pack("m0") if status.file?
        entries << [[name].pack("m0"), bytes, (status.mtime.to_r * NANOSECONDS).to_i]
        add_children(path, "#{name}/".b) if status.directory?
      end

      def count(bytes)
        @bytes += bytes
        return if @bytes <= MAX_BYTES && entries.size < MAX_ENTRIES

        raise DXRuby::DXRubyError,
              "cannot record #{@folder}: it holds more than #{MAX_BYTES >> 20} MB or #{MAX_ENTRIES} files"
      end
    end
  end
end
