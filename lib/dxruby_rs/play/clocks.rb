# frozen_string_literal: true

module DXRubyRS
  module Play
    # The system's time. A clock gives microseconds since its start, and each frame's readings for `Frame.impose`.
    class RealClock
      def initialize = @start = GameTime.real_microseconds
      def paced? = true
      def now = GameTime.real_microseconds - @start
      def recorded(_reader) = nil

      def next_frame
        running_time, fps, load = Frame.measured
        [running_time.round(3), fps, load&.round(1)]
      end
    end

    # Time that passes only with frames and sleeps.
    class VirtualClock
      # Lets a loop that waits for the clock come to an end.
      MICROSECONDS_PER_LOOK = 1

      def initialize
        @running = 0r
        @extra = 0
      end

      def paced? = false
      def now = (@running * 1_000_000).floor + (@extra += MICROSECONDS_PER_LOOK)
      def recorded(_reader) = nil
      def skip(seconds) = @extra += (seconds * 1_000_000).round

      def next_frame
        fps = (1 / Frame.seconds).round
        @running += 1r / fps
        [(@running * 1000).to_f, fps, 0.0]
      end
    end
  end
end
