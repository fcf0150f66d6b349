# frozen_string_literal: true

require_relative "../core"
require_relative "../command"
require_relative "../play"
require_relative "windows_ruby"
require_relative "bare_proc"

module DXRubyRS
  # Ruby loads this before the game, to attach what the command's options ask for.
  module Command
    # One run of a game.
    class Launch
      def initialize(folder, script, arguments, options)
        @folder = folder
        @script = script
        @arguments = arguments
        @options = options
      end

      def start
        attach
        # Ruby offers no hook for its main script.
        BareProc.mended(@script)&.then { TOPLEVEL_BINDING.eval(_1, @script, 1).then { exit } }
      end

      private

      def attach
        attachments = [*timekeeping, *overlays, *outputs, frame_limit].compact
        attachments.each(&:start)
        Frame.attachments.concat(attachments)
        process = Process.pid
        at_exit { finish(attachments) if Process.pid == process }
      rescue Play::Failure, SystemCallError => e
        Command.refuse e.message.sub(/ @ \w+/, "")
      end

      # The game may change folder.
      def path(option) = @options[option]&.then { File.absolute_path(_1, @folder) }

      # An overlay is in the picture, and differs from run to run.
      def pictures? = !@options[:stats]

      def timekeeping
        return replaying if @options[:replay]
        return [] unless virtual? || @options[:record]

        origins = Play::Timekeeper.fresh_origins
        recorders = [*path(:record)&.then { Play::FileRecorder.new(_1, origins, pictures: pictures?) }]
        [Play::Timekeeper.new(live_clock, origins, recorders:), *recorders]
      end

      def virtual? = Command.headless? && @options[:frames]
      def live_clock = virtual? ? Play::VirtualClock.new : Play::RealClock.new

      def replaying
        recording = Play::RecordingFile.read(path(:replay))
        replay = if @options[:watch]
                   Play::Replay.new(recording, paced_frames: 300, live_clock:)
                 else
                   Play::Replay.new(recording, paced_frames: Command.headless? ? 0 : Float::INFINITY,
                                               pictures: pictures?)
                 end
        [replay, Play::Timekeeper.new(replay, recording.header)]
      end

      def overlays
        restart = -> { Dir.chdir(@folder).then { exec(*Command.ruby_for(@script, @arguments, @options)) } }
        [(Play::Watcher.new(File.absolute_path(@script), restart: (restart if @options[:replay])) if @options[:watch]),
         (Play::Stats.new if @options[:stats])]
      end

      def outputs = [path(:gif)&.then { Play::Gif.new(_1) }, path(:screenshot)&.then { Play::Screenshot.new(_1) }]

      def frame_limit = @options[:frames]&.then { Play::FrameLimit.new(Integer(_1), progress: $stderr.tty?) }

      def cut_short?(ending)
        ending.is_a?(Play::Stop) || ending.is_a?(SignalException) || @options[:watch] || @options[:test]
      end

      # The game's own failure keeps its exit status.
      def finish(attachments, ending = $!) # rubocop:disable Style/SpecialGlobalVars
        checks = attachments.map { _1.method(:finish) }
        checks += attachments.grep(Play::Replay).map { _1.method(:check_whole) } unless cut_short?(ending)
        complaints = checks.filter_map do |check|
          check.call
          nil
        rescue DXRuby::DXRubyError, Play::Failure => e
          "dxruby: #{e.message}"
        end
        warn complaints
        exit false if complaints.any? && (ending.nil? || (ending.is_a?(SystemExit) && ending.success?))
      end
    end

    Launch.new(*Marshal.load(ENV.delete(SETTINGS).unpack1("m0"))).start # rubocop:disable Security/MarshalLoad
  end
end
