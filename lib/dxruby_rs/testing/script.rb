# frozen_string_literal: true

module DXRubyRS
  module Testing
    # Turns "this key in these frames" into the lines of a recording.
    class Script
      # These map codes to frames.
      HELD = %i[keys buttons].freeze
      # These map frames to values, with a test for each value and its description.
      BY_FRAME = {
        mouse: [->(value) { value in [Numeric, Numeric] }, "[x, y]"],
        window: [->(value) { value in [Integer, Integer] and value.all?(1..32_767) }, "[width, height] of 1 to 32767"],
        wheel: [Integer, "an Integer"], text: [String, "a String"], clipboard: [String, "a String"]
      }.freeze

      def initialize(pads: {}, inactive: [], **options)
        @options = (HELD + BY_FRAME.keys).to_h { [_1, {}] }
        options.each { |name, schedule| take(name, schedule) }
        @pads = PadScript.new(pads)
        @inactive = Frames.new(:inactive, inactive)
      end

      def events(frames)
        (0...frames).flat_map do |frame|
          copied = @options[:clipboard][frame]
          [["input", input(frame)], *([["clipboard", Strings.utf8(copied)]] if copied)]
        end
      end

      private

      def take(name, schedule)
        raise ArgumentError, "unknown keyword: #{name.inspect}" unless @options.key?(name)
        raise ArgumentError, "#{name} must be a Hash, not #{schedule.inspect}" unless schedule.is_a?(Hash)

        check_values(name, schedule) if BY_FRAME.key?(name)
        @options[name] = HELD.include?(name) ? schedule.transform_values { Frames.new(name, _1) } : schedule
      end

      def check_values(name, schedule)
        test, description = BY_FRAME[name]
        wrong = schedule.find { |frame, value| !(frame.is_a?(Integer) && test === value) }
        raise ArgumentError, "#{name} must map a frame to #{description}, not #{[wrong].to_h}" if wrong
      end

      def input(frame)
        keys = held(:keys, frame)
        earlier_keys = frame.zero? ? [] : held(:keys, frame - 1)
        { active: active?(frame), keys:, typed: keys - earlier_keys, lifted: earlier_keys - keys,
          buttons: held(:buttons, frame), pads: @pads.at(frame, active: active?(frame)),
          mouse: @options[:mouse][frame], window: @options[:window][frame], wheel: @options[:wheel].fetch(frame, 0),
          text: active?(frame) ? @options[:text].fetch(frame, "") : "" }.compact
      end

      def active?(frame) = !@inactive.include?(frame)

      # A window that loses the keyboard lets go of everything.
      def held(name, frame) = active?(frame) ? @options[name].select { |_, frames| frames.include?(frame) }.keys : []
    end

    # A frame, a Range, or an Array of them.
    class Frames
      def initialize(option, frames)
        @parts = [frames].flatten.compact
        return if @parts.all? { _1.is_a?(Numeric) || _1.respond_to?(:each) || _1.respond_to?(:call) }

        raise ArgumentError, "#{option} takes a frame, a Range or an Array of them, not #{frames.inspect}"
      end

      def include?(frame) = @parts.any? { _1 === frame }
    end
  end
end
