# frozen_string_literal: true

module DXRubyRS
  module Play
    # A stored run, made from the lines that docs/command.md describes.
    class Recording
      VERSION = 2
      # Before this format, pictures were drawn by other rules of colour.
      FIRST_WITH_COMPARABLE_PICTURES = 2
      READERS = %w[time other_time thread_time].freeze
      KINDS = ["input", "frame", "clipboard", "save_dir", *READERS].freeze

      # `looks` has, for each reader, the milliseconds that the clock showed, each with how often.
      Shown = Struct.new(:looks, :readings, :checksum)

      # The last of the frames is the one that was not finished.
      attr_reader :header, :inputs, :frames
      # The text by the number of inputs before it, and each save folder's entries by its name.
      attr_reader :clipboard, :save_dirs

      # Raises NoMatchingPatternError for a line that is malformed.
      def initialize(header, events)
        header => { seed: Integer, epoch: Integer }
        header.values_at(:uptime, :utc_offset) => [Integer | nil, Integer | nil]
        @header = header
        @inputs = []
        @clipboard = {}
        @save_dirs = {}
        @frames = [Shown.new({})]
        events.each { take(_1) }
      end

      def pictures?
        header.fetch(:version, VERSION) >= FIRST_WITH_COMPARABLE_PICTURES && frames.any?(&:checksum)
      end

      private

      def take(event)
        case event
        in ["input", Hash => changes, *] then inputs << changes.transform_keys(&:to_s)
        in [reader, Integer => milliseconds, Integer => count, *] if READERS.include?(reader)
          (frames.last.looks[reader] ||= []) << [milliseconds, count]
        in ["frame", Numeric, Integer, Numeric | nil, Integer | nil => checksum, *]
          end_frame(event[1, 3], checksum)
        else take_rarer(event)
        end
      end

      def take_rarer(event)
        case event
        in ["clipboard", String => text, *] then clipboard[inputs.size] = text
        in ["save_dir", String => folder, Array => entries, *] if FolderCopy.valid?(entries)
          save_dirs[folder] = entries
        in [String => kind, *] unless KINDS.include?(kind) then nil
        end
      end

      def end_frame(readings, checksum)
        frames.last.readings = readings
        frames.last.checksum = checksum
        frames << Shown.new({})
      end
    end
  end
end
