# frozen_string_literal: true

module DXRubyRS
  module Play
    # The system's time. A clock gives microseconds since its start, and each frame's readings for `Frame.impose`.
    class RealClock
      def initialize = @start = GameTime.real_microseconds
      def virtual? = false
      def now = GameTime.real_microseconds - @start
      def next_frame = Frame.measured.then { |time, fps, load| [time.round(3), fps, load&.round(1)] }
    end

    # Time that passes only with frames and sleeps.
    class VirtualClock
      # Lets a loop that waits for the clock come to an end.
      MICROSECONDS_PER_LOOK = 1

      def initialize
        @running = 0r
        @extra = 0
      end

      def virtual? = true
      def now = (@running * 1_000_000).floor + (@extra += MICROSECONDS_PER_LOOK)
      def skip(seconds) = @extra += (seconds * 1_000_000).round

      def next_frame
        fps = (1 / Frame.seconds).round
        [((@running += 1r / fps) * 1000).to_f, fps, 0.0]
      end
    end
  end
end
