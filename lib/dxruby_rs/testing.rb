# frozen_string_literal: true

ENV["DXRUBY_HEADLESS"] = "1"

require "open3"
require "tmpdir"
require "dxruby_rs"
require_relative "command/run"
require_relative "play"
require_relative "testing/isolation"
require_relative "testing/pad_script"
require_relative "testing/picture_match"
require_relative "testing/script"

module DXRubyRS
  # Plays a game with scripted input on a virtual clock, and compares pictures.
  module Testing
    # 2000-01-01, so that a game that shows the date shows the same one each time.
    EPOCH = 946_684_800

    # No test reaches the player's saves, in a run or outside one.
    SAVES = Play::Scratch.new
    SaveDir.stand_in = SAVES

    class << self
      # Returns the last frame. A `game` file gets a process of its own; a block gets each frame's number.
      def run(game = nil, frames:, seed: 0, compat: false, **input, &block)
        raise ArgumentError, "give either a game's file or a block" if game.nil? == block.nil?
        raise ArgumentError, "frames must be an Integer from 1 up" unless frames.is_a?(Integer) && frames.positive?

        raise ArgumentError, "seed must be an Integer" unless seed.is_a?(Integer)
        raise ArgumentError, "compat is for a game's file" if compat && block

        recording = Play::Recording.new({ seed:, epoch: EPOCH }, surroundings + Script.new(**input).events(frames))
        return run_file(game, frames, recording, compat) if game

        Isolation.around { run_block(frames, recording, &block) }
      end

      private

      # A run starts from a copy of the test's clipboard and save folders.
      def surroundings = [["clipboard", Clipboard.text], *SAVES.events]

      def attachments_for(frames, recording)
        replay = Play::Replay.new(recording)
        [replay, Play::Timekeeper.new(replay, recording.header), Play::ClipboardKeeper.new(replay),
         Play::Saves.new(replay), Play::FrameLimit.new(frames)]
      end

      def run_block(frames, recording)
        attachments = attachments_for(frames, recording)
        attachments.each(&:start)
        # Keys that the test's own frames left down are let go.
        2.times { Frame.sample_input({}) }
        Frame.attachments.concat(attachments)
        first = Frame.count
        until_stopped { Frame.run(false) { yield Frame.count - first } }
        Frame.picture
      ensure
        attachments&.each { Frame.attachments.delete(_1.tap(&:finish)) }
      end

      def until_stopped
        yield
      rescue Play::Stop
        nil
      end

      def run_file(game, frames, recording, compat)
        Dir.mktmpdir do |folder|
          options = { test: true, headless: true, compat:, frames:, screenshot: "#{folder}/last.png" }
          errors, status = Open3.capture2e(*Command::Run.new(File.path(game), [], options).command_line(recording))
          raise DXRuby::DXRubyError, "#{game} failed:\n#{errors}" unless status.success?

          DXRuby::Image.load(options[:screenshot])
        end
      end
    end

    # For Minitest.
    module Assertions
      def assert_picture(path, picture, **slack)
        match = PictureMatch.new(path, **slack)
        assert match.matches?(picture), -> { match.failure_message }
      end
    end

    # For RSpec.
    module Matchers
      def match_picture(path, **slack) = PictureMatch.new(path, **slack)
    end

    RSpec.configure { _1.include Matchers } if defined?(RSpec.configure)
    Minitest::Test.include(Assertions) if defined?(Minitest::Test)
    private_constant :Frames, :Isolation, :PadScript, :PictureMatch, :SAVES, :Script
  end
end
