# frozen_string_literal: true

module DXRubyRS
  module Testing
    # Turns "this key in these frames" into the input lines of a recording.
    class Script
      # `keys` and `buttons` map codes to a frame, a Range or an Array of them. `mouse` and `text` are keyed by frame.
      def initialize(keys: {}, buttons: {}, mouse: {}, text: {})
        @keys = keys
        @buttons = buttons
        @mouse = mouse
        @text = text
      end

      def events(frames)
        Array.new(frames) do |frame|
          keys = held(@keys, frame)
          earlier_keys = frame.zero? ? [] : held(@keys, frame - 1)
          input = { active: true, keys:, typed: keys - earlier_keys, lifted: earlier_keys - keys,
                    buttons: held(@buttons, frame), mouse: @mouse[frame], text: @text.fetch(frame, "") }
          ["input", input.compact]
        end
      end

      private

      def held(schedule, frame) = schedule.select { |_, times| [times].flatten.any? { _1 === frame } }.keys
    end
  end
end
