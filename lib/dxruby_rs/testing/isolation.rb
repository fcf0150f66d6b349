# frozen_string_literal: true

module DXRubyRS
  module Testing
    # Lets a block start from the Window, the Input and the `rand` that the test has set up, and leave them so.
    class Isolation
      WINDOW_SETTINGS = %i[caption bgcolor ox oy min_filter mag_filter].freeze
      # The default generator makes this many 32-bit numbers from each state.
      NUMBERS_PER_STATE = 624

      def self.around
        before = new
        yield
      ensure
        before&.restore
      end

      def initialize
        @was_open = Frame.open?
        @settings = WINDOW_SETTINGS.to_h { [_1, DXRuby::Window.public_send(_1)] }
        @font = DXRuby::Font.default
        @hooks = [Frame.before_call, Frame.after_call].map { [_1, _1.dup] }
        @seed = Random.seed
        @random_state = Random.send(:state)
        @numbers_left = Random.send(:left)
        Frame.save_state
      end

      def restore
        @was_open ? Frame.open : Frame.close
        Frame.restore_state
        @settings.each { |name, value| DXRuby::Window.public_send(:"#{name}=", value) }
        DXRuby::Font.default = @font
        @hooks.each { |hooks, before| hooks.replace(before) }
        restore_rand
      end

      private

      # Ruby can tell the default generator's state but not set it, so it is run up to there again.
      def restore_rand
        Random.srand(@seed)
        Random.bytes(4) unless Random.send(:state) == @random_state
        Random.bytes(4 * NUMBERS_PER_STATE) until Random.send(:state) == @random_state
        Random.bytes(4 * (Random.send(:left) - @numbers_left))
      end
    end
  end
end
