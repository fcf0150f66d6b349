# frozen_string_literal: true

module DXRubyRS
  module Play
    # Feeds a game what a Recorder wrote down. Where that has no time, time is virtual.
    class Replay < Timekeeper
      # While tuning, only the end is played at normal speed, and then the player takes over.
      PASSAGE_FRAMES = 300

      def initialize(recording, headless:, tuning: false, pictures: true)
        super(VirtualClock.new, seed: recording.seed, epoch: recording.epoch)
        @recording = recording
        @headless = headless
        @tuning = tuning
        @checking = pictures && same_renderer?
        @input = {}
        @shown = @drift = @last = 0
        @running = 0.0
      end

      def script_input
        changes = @recording.inputs.shift
        Stop.now unless changes || @tuning
        changes && @input.merge!(changes)
      end

      def paced? = @tuning ? @recording.inputs.size <= PASSAGE_FRAMES : !@headless

      def finish
        super
        raise DXRuby::DXRubyError, "the game diverged from its recording at frame #{@diverged}" if @diverged
      end

      private

      def same_renderer?
        return true if @recording.renderer == DXRubyRS.renderer.name || @recording.frames.none?(&:checksum)

        warn "dxruby: this was recorded with DXRUBY_RENDERER=#{@recording.renderer}, so pictures are not compared"
        false
      end

      # A changed game may look at the clock more often than the recorded one did.
      def now
        looks = @recording.frames[@shown]&.times
        return super + @drift unless looks&.any?

        time = looks.first[0] * 1000
        looks.shift if (looks.first[1] -= 1) <= 0
        @drift = time - super
        time
      end

      def next_frame
        frame = @recording.frames[@shown]
        @shown += 1
        @diverged ||= (@shown if @checking && frame&.checksum && frame.checksum != Frame.checksum)
        time, *rest = super
        @running = frame&.readings&.first || (@running + time - @last)
        @last = time
        frame&.readings || [@running, *rest]
      end
    end
  end
end
