# frozen_string_literal: true

module DXRubyRS
  module Command
    module Watch
      # Keeps a restart silent while it fast-forwards, and gives the player back a window of the size that it had.
      class CatchingUp < Play::Attachment
        def initialize(replay)
          super()
          @replay = replay
        end

        def start = Frame.muted = true

        # It comes after the replay's own, and before the input is read.
        def script_input
          return if @done

          Frame.muted = false if @replay.paced? || @replay.handed_over?
          hand_back_window if @replay.handed_over?
          nil
        end

        private

        def hand_back_window
          @done = true
          size = Frame.input["window"]
          Frame.resize_as_user(*size) if size && DXRuby::Window.resizable? && DXRuby::Window.windowed?
        end
      end
    end
  end
end
