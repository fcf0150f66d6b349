# frozen_string_literal: true

require_relative "../play"

module DXRubyRS
  module Command
    # Chooses a run's clock, and what plays and records it. A plain run needs none of them.
    class Timing
      # How much of a recording's end is played at normal speed while it is tuned under --watch.
      PASSAGE_FRAMES = 300

      attr_reader :attachments

      def initialize(run)
        @run = run
        @options = run.options
        @attachments = run.recording || virtual? || @options[:record] || @options[:watch] ? build : []
      end

      # What a restart is to play.
      def input_so_far = replaying? ? @replay.recording : @history.recording

      private

      # Whether a recording is being tuned, or a restart has yet to catch up.
      def replaying? = @replay && (@options[:replay] || !@replay.handed_over?)

      def build
        origins = @run.recording&.header || Play::Timekeeper.fresh_origins
        @replay = new_replay if @run.recording
        @history = Play::History.new(origins) if @options[:watch] && !@options[:replay]
        file = Play::FileRecorder.new(@run.path(:record), origins, pictures: pictures?) if @options[:record]
        recorders = [*@history, *file]
        [*@replay, Play::Timekeeper.new(@replay || live_clock, origins, recorders:), *recorders,
         *stand_ins(recorders), *catching_up]
      end

      def stand_ins(recorders)
        [Play::ClipboardKeeper.new(@replay, recorders:),
         Play::Saves.new(@replay, recorders:, resuming: !@history.nil?)]
      end

      def catching_up
        return unless @replay && @options[:watch]

        require_relative "watch/catching_up"
        Watch::CatchingUp.new(@replay)
      end

      def virtual? = @options[:headless] && @options.key?(:frames)
      def live_clock = virtual? ? Play::VirtualClock.new : Play::RealClock.new

      # An overlay is in the picture, and an edit changes it.
      def pictures? = !@options[:stats] && !@options[:watch]

      def new_replay
        if @options[:watch]
          Play::Replay.new(@run.recording, paced_frames: @options[:replay] ? PASSAGE_FRAMES : 0, live_clock:)
        else
          Play::Replay.new(@run.recording, paced_frames: @options[:headless] ? 0 : Float::INFINITY, pictures: pictures?)
        end
      end
    end
  end
end
