# frozen_string_literal: true

module DXRubyRS
  module Play
    # Turns what a Timekeeper tells it into the lines of a recording, which a subclass stores.
    class Recorder < Attachment
      def initialize(pictures:)
        super()
        @pictures = pictures
        @input = {}
        @looks = {}
      end

      def note_input
        input = Frame.input
        store(["input", input.reject { |name, value| @input[name] == value }])
        @input = input
      end

      def note_clipboard(text) = store(["clipboard", text])
      def note_save_dir(folder, entries) = store(["save_dir", folder, entries])

      # Any thread or signal handler may call this, so it only counts.
      def note_look(reader, milliseconds)
        looks = (@looks[reader] ||= [])
        looks << [reader, milliseconds, 0] unless looks.dig(-1, 1) == milliseconds
        looks.last[2] += 1
      end

      def note_frame(readings)
        store_looks
        store(["frame", *readings, (Frame.checksum if @pictures)])
      end

      private

      def store_looks
        looks = @looks.values.flatten(1)
        @looks = {}
        looks.each { store(_1) }
      end
    end
  end
end
