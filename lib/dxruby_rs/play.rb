# frozen_string_literal: true

module DXRubyRS
  # What the `dxruby` command and tests attach to the frame loop.
  module Play
    {
      FrameLimit: "frame_limit", GameTime: "game_time", Gif: "captures", ImageReloader: "image_reloader",
      Overlay: "overlay", RealClock: "clocks", Recorder: "recorder", Recording: "recording", Replay: "replay",
      RubyReloader: "ruby_reloader", Screenshot: "captures", Stats: "stats", Timekeeper: "timekeeper",
      VirtualClock: "clocks", Watcher: "watcher"
    }.each { |name, file| autoload name, File.join(__dir__, "play", file) }

    # Ends a run as `exit` would, so that the program's `ensure` and `at_exit` still run.
    class Stop < SystemExit
      def self.now = Thread.current == Thread.main ? raise(self) : Thread.main.raise(self).then { Thread.exit }
    end

    # The moments of a frame, in order, and the end of the run.
    class Attachment
      # A Hash to use in place of the user's input.
      def script_input = nil
      def after_input = nil
      def around = yield
      def before_wait = nil
      def paced? = true
      def before_show = nil
      def after_show = nil
      # A DXRubyError from here fails the run.
      def finish = nil
    end
  end
  private_constant :Play
end
