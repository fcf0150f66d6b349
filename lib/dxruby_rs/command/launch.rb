# frozen_string_literal: true

require_relative "compat_hint"
require_relative "outputs"
require_relative "run"
require_relative "script_loading"
require_relative "timing"
require_relative "windows_ruby"

module DXRubyRS
  # The game's Ruby loads this file before the game.
  module Command
    # Prepares what the command's options ask for, and attaches that to the frame loop when the game loads DXRuby.
    # Until then the game sees none of the gem's names.
    class Launch
      NAMESPACE = DXRubyRS
      OWN_FOLDER = File.join(Disk.realpath(LIBRARY), "").b

      class << self
        attr_accessor :current
      end

      def initialize(run)
        @run = run
        @options = run.options
        @process = Process.pid
      end

      def compat? = @options.fetch(:compat, false)

      def start
        # Ruby 3.3 and later have this, though not on Windows.
        RubyVM::YJIT.enable if defined?(RubyVM::YJIT.enable)
        WindowsRuby.install
        compat? ? install_compat : @hint = CompatHint.new(@run.script)
        @timing = Timing.new(@run)
        @watcher = new_watcher if @options[:watch]
        @attachments = [*@timing.attachments, *@watcher, *stats, *captures, *frame_limit]
        guard_scripts
        at_exit { finish($!) if Process.pid == @process } # rubocop:disable Style/SpecialGlobalVars
        hide_namespace
      end

      # The library calls this once it is loaded.
      def attach
        Advice.switch_on unless compat?
        @attachments.each(&:start)
        Frame.attachments.concat(@attachments)
      end

      private

      def install_compat
        require_relative "compat"
        Compat.install(@run.script)
      end

      def new_watcher
        require_relative "watch/watcher"
        Watch::Watcher.new(@run, @timing, hint: @hint)
      end

      def stats = (Play::Stats.new if @options[:stats])
      def frame_limit = @options[:frames]&.then { Play::FrameLimit.new(Integer(_1), progress: $stderr.tty?) }

      def captures
        [@run.path(:gif)&.then { Play::Gif.new(_1) }, @run.path(:screenshot)&.then { Play::Screenshot.new(_1) }].compact
      end

      def guard_scripts
        outputs = Outputs.new(@options)
        ScriptLoading.listen do |path|
          outputs.check_loaded(path)
        rescue Play::Failure => e
          @attachments.clear
          Command.refuse e.message
        end
      end

      # For `require "dxruby_rs" unless defined? DXRubyRS`. Code that is loaded already keeps its lexical scope.
      def hide_namespace
        Object.send(:remove_const, :DXRubyRS)
        ScriptLoading.listen do |path|
          Object.const_set(:DXRubyRS, NAMESPACE) if !Object.const_defined?(:DXRubyRS) && own_file?(path)
        end
      end

      def own_file?(path) = Disk.realpath(path).b.start_with?(OWN_FOLDER)

      # The game's own failure keeps its exit status.
      def finish(ending)
        require_relative "../core" if @attachments.any?
        @watcher&.outlive(ending)
        drop_own_frames(ending)
        complaints = last_steps(ending).filter_map { complaint_of(_1) }
        warn [*@hint&.advice(ending), *complaints]
        exit false if complaints.any? && (ending.nil? || (ending.is_a?(SystemExit) && ending.success?))
      end

      # So that an error from `require` or File names the game's line first, as it would without the command.
      def drop_own_frames(error)
        return if error.nil? || error.frozen? || error.backtrace.nil?

        games_frames = error.backtrace.reject { _1.start_with?(__dir__) }
        error.set_backtrace(games_frames) unless games_frames.empty?
      end

      def last_steps(ending)
        steps = @attachments.map { _1.method(:finish) }
        cut_short = ending.is_a?(Play::Stop) || ending.is_a?(SignalException) || @options[:watch] || @options[:test]
        cut_short ? steps : steps + @attachments.grep(Play::Replay).map { _1.method(:check_whole) }
      end

      def complaint_of(step)
        step.call
        nil
      rescue StandardError => e
        "dxruby: #{e.message}"
      end
    end

    Launch.current = Launch.new(Run.received)
    Launch.current.start
  end
end
