# frozen_string_literal: true

module DXRubyRS
  module Play
    # Decides what the game sees of time and chance.
    #
    # Every clock of the system is shown as one clock plus a fixed origin, and every seed comes from one seed. Each kind
    # of reader has a series of its own, so that a thread that races the game cannot take a value that is the game's.
    class Timekeeper < Attachment
      # Where the seeds and the clocks start. A recording's first line holds these.
      def self.fresh_origins
        now = Time.now
        { seed: Random.new_seed % (2**53), epoch: now.to_i, utc_offset: now.utc_offset,
          uptime: GameTime.real_microseconds / 1_000_000 }
      end

      # The recording's time zone, if it is not this machine's.
      attr_reader :foreign_utc_offset

      def initialize(clock, origins, recorders: [])
        super()
        @clock = clock
        @recorders = recorders
        @origins = { wall: origins[:epoch], uptime: origins.fetch(:uptime, 0), processor: 0 }
        @foreign_utc_offset = origins[:utc_offset] unless origins[:utc_offset] == Time.at(origins[:epoch]).utc_offset
        @lead = -GameTime.real_microseconds
        seed(origins[:seed])
        GameTime.keeper = self
      end

      # `reader` names the line of a recording that keeps this look at the clock.
      def seconds(origin, reader)
        time = main_thread? ? main_thread_time(reader) : other_thread_time
        @origins.fetch(origin) + Rational(time, 1_000_000)
      end

      # The source of seeds for `Random.new` (:generators), or for anything else (:other).
      def luck(purpose) = @luck.fetch(main_thread? ? purpose : :threads)

      # Whether a sleep is over already.
      def skip(seconds) = main_thread? && !paced? && @clock.skip(seconds)

      def start = Frame.impose(0.0, 0, 0.0)
      def paced? = @clock.paced?
      def after_input = @recorders.each(&:note_input)

      def after_show
        readings = @clock.next_frame
        @recorders.each { _1.note_frame(readings) }
        Frame.impose(*readings)
      end

      def finish
        GameTime.keeper = nil
        Frame.impose(nil, nil, nil)
      end

      private

      def main_thread? = Thread.current == Thread.main

      def seed(number)
        @luck = { generators: Random.new(number + 1), other: Random.new(number + 2), threads: Random.new(number + 3) }
        Random.srand(number)
      end

      def main_thread_time(reader)
        time = noted(reader, @clock.recorded(reader) || @clock.now)
        @lead = time - GameTime.real_microseconds
        time
      end

      # Other threads really sleep, so their time runs on from the main thread's last look. Timeout depends on that.
      def other_thread_time
        noted("thread_time", @clock.recorded("thread_time") || (GameTime.real_microseconds + @lead))
      end

      # A recording has whole milliseconds, so that many looks at the clock make one line.
      def noted(reader, time)
        return time if @recorders.empty?

        milliseconds = time / 1000
        @recorders.each { _1.note_look(reader, milliseconds) }
        milliseconds * 1000
      end
    end
  end
end
