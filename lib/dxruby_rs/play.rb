# frozen_string_literal: true

module DXRubyRS
  # What the `dxruby` command and tests attach to the frame loop.
  module Play
    {
      ClipboardKeeper: "clipboard_keeper", FileRecorder: "file_recorder", FolderCopy: "folder_copy",
      FrameLimit: "frame_limit", GameTime: "game_time", Gif: "captures", History: "history", Mirror: "mirror",
      Overlay: "overlay", RealClock: "clocks", Recorder: "recorder", Recording: "recording",
      RecordingFile: "recording_file", Replay: "replay", Saves: "saves", Scratch: "scratch", Screenshot: "captures",
      Stats: "stats", Timekeeper: "timekeeper", VirtualClock: "clocks"
    }.each { |name, file| autoload name, File.join(__dir__, "play", file) }

    # What the command reports in one line. It can be raised before the game has loaded DXRuby.
    class Failure < StandardError; end

    # Ends a run as `exit` would, so that the program's `ensure` and `at_exit` still run.
    class Stop < SystemExit
      def self.now
        raise self if Thread.current == Thread.main

        Thread.main.raise(self)
        Thread.exit
      end
    end

    # The start of a run, the moments of a frame in order, and the end of the run.
    class Attachment
      # DXRuby is loaded from here on.
      def start = nil
      # A Hash to use in place of the user's input.
      def script_input = nil
      def after_input = nil
      def around = yield
      def before_wait = nil
      def paced? = true
      def before_show = nil
      def after_show = nil
      # A Failure or a DXRubyError from here fails the run.
      def finish = nil
    end
  end
  private_constant :Play
end
