# frozen_string_literal: true

module DXRubyRS
  module Play
    # Feeds a game a Recording's input, and is the clock that shows its times. Where it has no time, time is virtual.
    class Replay < Attachment
      attr_reader :recording

      # Only the last `paced_frames` take their time. At the end the run stops, or with a `live_clock` the player
      # takes over. With `pictures`, each frame is held against its checksum.
      def initialize(recording, paced_frames: 0, live_clock: nil, pictures: false)
        super()
        @recording = recording
        @paced_frames = paced_frames
        @live_clock = live_clock
        @comparing = pictures && recording.pictures?
        @clock = VirtualClock.new
        @input = {}
        @inputs_given = @shown = @drift = 0
        @looks = looks_of_frame
        @running_time = @clock_running_time = 0.0
      end

      def script_input
        changes = @recording.inputs[@inputs_given]
        return @live_clock ? hand_over : Stop.now unless changes

        @inputs_given += 1
        @input.merge!(changes)
      end

      def after_input
        @closed_by_user = true if Frame.input["close"] && !@input["close"]
      end

      def handed_over? = @clock.equal?(@live_clock)
      def paced? = handed_over? ? @clock.paced? : @recording.inputs.size - @inputs_given < @paced_frames
      def now = @clock.now + @drift
      def skip(seconds) = @clock.skip(seconds)

      # Nil once a changed game has looked more often than the recorded one did.
      def recorded(reader)
        look = @looks[reader]&.first or return
        look[1] -= 1
        @looks[reader].shift unless look[1].positive?
        time = look[0] * 1000
        @drift = time - @clock.now unless reader == "thread_time"
        time
      end

      def next_frame
        frame = @recording.frames[@shown]
        @shown += 1
        @looks = looks_of_frame
        compare(frame.checksum) if @comparing && frame&.checksum
        unrecorded = next_unrecorded_frame
        readings = frame&.readings || unrecorded
        @running_time = readings.first
        hand_over if @live_clock && ended_without_input?
        readings
      end

      def finish
        raise Failure, "the game diverged from its recording at frame #{@diverged}" if @diverged
      end

      # For a game that has ended by itself.
      def check_whole
        frames_left = [@recording.frames.size - 1 - @shown, @recording.inputs.size - @inputs_given].max
        return if @closed_by_user || !frames_left.positive?

        raise Failure, "the game ended early, after #{@shown} frames: its recording goes on"
      end

      private

      def looks_of_frame = (@recording.frames[@shown]&.looks || {}).transform_values { _1.map(&:dup) }

      # A game with a loop of its own may read no input, and so never ask for more than there is.
      def ended_without_input? = @recording.inputs.empty? && @shown >= @recording.frames.size - 1

      def hand_over
        return if handed_over?

        @drift = now - @live_clock.now
        @clock = @live_clock
        @clock_running_time = nil
      end

      # The clock's own step, added to where the recording has got to.
      def next_unrecorded_frame
        time, fps, load = @clock.next_frame
        step = @clock_running_time ? time - @clock_running_time : Frame.seconds * 1000
        @clock_running_time = time
        [@running_time + step, fps, load]
      end

      def compare(checksum)
        renderer = @recording.header[:renderer]
        if renderer != DXRubyRS.renderer.name
          warn "dxruby: this was recorded with DXRUBY_RENDERER=#{renderer}, so pictures are not compared"
          @comparing = false
        elsif checksum != Frame.checksum
          @diverged = @shown
          @comparing = false
        end
      end
    end
  end
end
