# frozen_string_literal: true

module DXRubyRS
  module Play
    # Gives the game's thread a Timekeeper's time and luck in place of the system's.
    module GameTime
      REAL_CLOCK = Process.method(:clock_gettime)
      PER_SECOND = { nil => 1.0, float_second: 1.0, float_millisecond: 1e3, float_microsecond: 1e6,
                     second: 1, millisecond: 1000, microsecond: 1_000_000, nanosecond: 1_000_000_000 }.freeze

      class << self
        attr_writer :keeper

        def keeper = (@keeper if Thread.current == Thread.main)

        def real_microseconds = REAL_CLOCK.call(Process::CLOCK_MONOTONIC, :microsecond)
      end
      @keeper = nil

      Time.singleton_class.prepend(Module.new do
        def now(**zone) = GameTime.keeper&.then { at(_1.wall_seconds, **zone) } || super
        def new(*parts, **zone) = parts.empty? && GameTime.keeper ? now(**zone) : super
      end)

      Process.singleton_class.prepend(Module.new do
        def clock_gettime(clock, unit = nil)
          reading = { Process::CLOCK_MONOTONIC => :monotonic_seconds, Process::CLOCK_REALTIME => :wall_seconds }[clock]
          return super unless reading && GameTime.keeper && PER_SECOND.key?(unit)

          (GameTime.keeper.public_send(reading) * PER_SECOND[unit]).then { _1.is_a?(Float) ? _1 : _1.floor }
        end
      end)

      Random.prepend(Module.new do
        def initialize(seed = GameTime.keeper&.next_seed || Random.new_seed) = super
      end)

      Object.include(Module.new do
        private

        def sleep(*seconds) = seconds.first && GameTime.keeper&.skip(seconds.first) ? seconds.first.round : super
      end)
    end
  end
end
