# frozen_string_literal: true

require_relative "../../windows_path"

module DXRubyRS
  module Command
    module Watch
      # The files that the game has loaded or tried to load, and which of them have been edited since.
      class WatchedFiles
        MICROSECONDS_BETWEEN_LOOKS = 100_000

        # `kind` is :script, :asset, :data or :missing. `taken` is the game's stamp, and `seen` the last look's.
        Entry = Struct.new(:path, :kind, :taken, :seen)

        def initialize
          @entries = {}
          @written = {}
          @next_look = 0
        end

        # Before the file is read, so that no edit can fall between the two.
        def follow(path, kind)
          entry = @entries[path]
          return if @written.key?(path)
          # What was made from its earlier contents may still be in use. Only data is taken to be read afresh.
          return if entry && %i[script asset].include?(entry.kind)

          @entries[path] = Entry.new(path, kind, stamp(path))
        end

        # What the game writes is no edit.
        def ignore(path)
          @written[path] = true
          @entries.delete(path)
        end

        # A file counts once it is the same at two looks, since an editor moves, empties and fills it in steps.
        def edited
          return [] if Play::GameTime.real_microseconds < @next_look

          @next_look = Play::GameTime.real_microseconds + MICROSECONDS_BETWEEN_LOOKS
          @entries.values.select { settled_anew?(_1) }
        end

        private

        def settled_anew?(entry)
          before = entry.seen
          entry.seen = stamp(entry.path)
          return false if entry.seen.nil? || entry.seen != before || entry.seen == entry.taken

          entry.taken = entry.seen
          true
        end

        def stamp(path)
          facts = Disk.stat(WindowsPath.resolve(path))
          [facts.mtime, facts.ctime, facts.size, facts.ino] if facts.file?
        rescue SystemCallError
          nil
        end
      end
    end
  end
end
