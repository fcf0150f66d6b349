# frozen_string_literal: true

module DXRubyRS
  module Play
    # Ends the run after some frames.
    class FrameLimit < Attachment
      PROGRESS_EVERY = 120

      def initialize(frames, progress: false)
        super()
        @frames = frames
        @progress = progress
        @shown = 0
      end

      def after_show
        @shown += 1
        $stderr.print "\rframe #{@shown} of #{@frames}" if @progress && (@shown % PROGRESS_EVERY).zero?
        Stop.now if @shown >= @frames
      end

      def finish
        $stderr.print "\r\e[K" if @progress && @shown >= PROGRESS_EVERY
      end
    end
  end
end
