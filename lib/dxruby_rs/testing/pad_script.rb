# frozen_string_literal: true

module DXRubyRS
  module Testing
    # Turns "this pad button in these frames" into a recording's pads. A pad with any button listed is plugged in.
    class PadScript
      PADS = 2
      AT_REST = [0.5, 0.5, 0.5, 0.0, 0.0, 0.5].freeze
      # A direction of a stick is an axis, and the way that it moves.
      STICKS = {
        DXRuby::P_L_LEFT => [0, -0.5], DXRuby::P_L_RIGHT => [0, 0.5], DXRuby::P_L_UP => [1, -0.5],
        DXRuby::P_L_DOWN => [1, 0.5], DXRuby::P_R_LEFT => [2, -0.5], DXRuby::P_R_RIGHT => [2, 0.5],
        DXRuby::P_R_UP => [5, -0.5], DXRuby::P_R_DOWN => [5, 0.5]
      }.freeze

      # A Hash for the first pad, or an Array of them.
      def initialize(pads)
        pads = [pads].flatten
        raise ArgumentError, "pads must be a Hash, or an Array of two" unless pads.size <= PADS && pads.all?(Hash)

        wrong = pads.flat_map(&:keys).reject { _1.is_a?(Integer) && _1.between?(0, DXRuby::P_R_DOWN) }
        raise ArgumentError, "pads has no button #{wrong.first.inspect}" unless wrong.empty?

        @pads = Array.new(PADS) { |pad| pads.fetch(pad, {}).transform_values { Frames.new(:pads, _1) } }
      end

      def at(frame, active:)
        @pads.map do |schedule|
          held = schedule.select { |_, frames| active && frames.include?(frame) }.keys
          schedule.empty? ? [false, 0, [0.0] * 6] : [true, bits(held), axes(held)]
        end
      end

      private

      def bits(held) = (held - STICKS.keys).sum { 1 << (_1 - DXRuby::P_BUTTON0) }

      def axes(held)
        STICKS.slice(*held).values.each_with_object(AT_REST.dup) { |(axis, travel), axes| axes[axis] += travel }
      end
    end
  end
end
