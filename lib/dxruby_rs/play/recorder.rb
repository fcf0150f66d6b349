# frozen_string_literal: true

module DXRubyRS
  module Play
    # Writes down everything that a Replay needs.
    class Recorder < Timekeeper
      def initialize(path, clock, pictures:)
        super(clock)
        @pictures = pictures
        @input = {}
        @looks = [0, 0]
        @writer = Recording::Writer.new(path, seed:, epoch:, renderer: DXRubyRS.renderer)
      end

      def after_input
        input = Frame.input
        @writer.write(["input", input.reject { |name, value| @input[name] == value }])
        @input = input
      end

      def finish
        write_looks
        @writer.close
        super
      end

      private

      # Whole milliseconds, so that many looks at the clock make one line.
      def now
        milliseconds = super / 1000
        write_looks unless milliseconds == @looks.first
        @looks = [milliseconds, @looks.last + 1]
        milliseconds * 1000
      end

      def next_frame
        write_looks
        super.tap { @writer.write(["frame", *_1, (Frame.checksum if @pictures)]) }
      end

      def write_looks
        @writer.write(["time", *@looks]) if @looks.last.positive?
        @looks = [@looks.first, 0]
      end
    end
  end
end
