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
          follow_replay
          nil
        end

        def after_show = follow_replay

        private

        def follow_replay
          return if @has_ended

          @has_ended = @replay.handed_over?
          Frame.muted = false if @has_ended || @replay.paced?
          hand_back_window if @has_ended
        end

        def hand_back_window
          size = Frame.input["window"]
          Frame.resize_as_user(*size) if size && DXRuby::Window.resizable? && DXRuby::Window.windowed?
        end
      end
    end
  end
end
