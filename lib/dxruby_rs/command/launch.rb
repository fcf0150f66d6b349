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
        attachments = [timekeeper, *overlays, *outputs, frame_limit].compact
        Frame.attachments.concat(attachments)
        process = Process.pid
        at_exit { finish(attachments) if Process.pid == process }
      rescue DXRuby::DXRubyError, SystemCallError => e
        Command.refuse e.message.sub(/ @ \w+/, "")
      end

      # The game may change folder.
      def path(option) = @options[option]&.then { File.absolute_path(_1, @folder) }

      # An overlay is in the picture, and differs from run to run.
      def pictures? = !@options[:stats]

      def timekeeper
        return replay if @options[:replay]

        clock = Play::VirtualClock.new if Command.headless? && @options[:frames]
        return Play::Recorder.new(path(:record), clock || Play::RealClock.new, pictures: pictures?) if @options[:record]

        Play::Timekeeper.new(clock) if clock
      end

      def replay
        recording = Play::Recording.read(path(:replay))
        tuning = @options[:watch]
        Play::Replay.new(recording, headless: Command.headless?, tuning:, pictures: pictures? && !tuning)
      end

      def overlays
        restart = -> { Dir.chdir(@folder).then { exec(*Command.ruby_for(@script, @arguments, @options)) } }
        [(Play::Watcher.new(File.absolute_path(@script), restart: (restart if @options[:replay])) if @options[:watch]),
         (Play::Stats.new if @options[:stats])]
      end

      def outputs = [path(:gif)&.then { Play::Gif.new(_1) }, path(:screenshot)&.then { Play::Screenshot.new(_1) }]

      def frame_limit = @options[:frames]&.then { Play::FrameLimit.new(Integer(_1), progress: $stderr.tty?) }

      # The game's own failure keeps its exit status.
      def finish(attachments, ending = $!) # rubocop:disable Style/SpecialGlobalVars
        complaints = attachments.filter_map do |attachment|
          attachment.finish
          nil
        rescue DXRuby::DXRubyError => e
          "dxruby: #{e.message}"
        end
        warn complaints
        exit false if complaints.any? && (ending.nil? || (ending.is_a?(SystemExit) && ending.success?))
      end
    end

    Launch.new(*Marshal.load(ENV.delete(SETTINGS).unpack1("m0"))).start # rubocop:disable Security/MarshalLoad
  end
end
