# frozen_string_literal: true

require_relative "../kernel_functions"

module DXRubyRS
  module Play
    # Gives the game a Timekeeper's time and luck in place of the system's. Without a keeper, nothing changes.
    module GameTime
      REAL_CLOCK = Process.method(:clock_gettime)
      PER_SECOND = { nil => 1.0, float_second: 1.0, float_millisecond: 1e3, float_microsecond: 1e6,
                     second: 1, millisecond: 1000, microsecond: 1_000_000, nanosecond: 1_000_000_000 }.freeze
      CLOCK_NAMES = Process.constants.grep(/\ACLOCK_/).to_h { [Process.const_get(_1), _1] }.freeze
      # These share a recording's "time" lines with `Time.now`.
      COMMON_CLOCKS = [Process::CLOCK_MONOTONIC, Process::CLOCK_REALTIME].freeze

      class << self
        attr_accessor :keeper

        def real_microseconds = REAL_CLOCK.call(Process::CLOCK_MONOTONIC, :microsecond)

        # Since the start of the run. Sounds end by this.
        def seconds = keeper&.seconds(:processor, "other_time")&.to_f

        def wall_time(reader, time_class = Time, zone = nil)
          time_class.at(keeper.seconds(:wall, reader), in: zone || keeper.foreign_utc_offset)
        end

        def clock_seconds(clock)
          origin = case CLOCK_NAMES.fetch(clock, clock)
                   when /CPUTIME|VIRTUAL|PROF/ then :processor
                   when /REALTIME|TAI|SECOND/ then :wall
                   else :uptime
                   end
          keeper.seconds(origin, COMMON_CLOCKS.include?(clock) ? "time" : "other_time")
        end

        def new_seed(purpose) = keeper ? keeper.luck(purpose).rand(2**64) : Random.new_seed

        # `date` reads the system's clock itself. It is changed once the game has loaded it.
        def follow_date
          return change_date if Object.const_defined?(:DateTime) && !Object.autoload?(:DateTime)

          TracePoint.trace(:end) do |trace|
            next unless trace.path.end_with?("/date.rb") && Object.const_defined?(:DateTime)

            trace.disable
            change_date
          end
        end

        private

        def change_date
          ::Date.singleton_class.prepend(DateClock)
          ::DateTime.singleton_class.prepend(DateTimeClock)
        end
      end

      # For Time.
      module TimeClock
        def now(**zone) = GameTime.keeper ? GameTime.wall_time("time", self, zone[:in]) : super
        def new(*parts, **zone) = parts.empty? && GameTime.keeper ? now(**zone) : super
      end

      # For Date.
      module DateClock
        def today(*calendar)
          return super unless GameTime.keeper

          time = GameTime.wall_time("other_time")
          civil(time.year, time.month, time.day).new_start(*calendar)
        end
      end

      # For DateTime.
      module DateTimeClock
        def now(*calendar)
          GameTime.keeper ? GameTime.wall_time("other_time").to_datetime.new_start(*calendar) : super
        end
      end

      # For Process.
      module ProcessClocks
        # The real call comes first, to refuse an unknown clock or unit.
        def clock_gettime(clock, unit = nil)
          real = super
          return real unless GameTime.keeper

          reading = GameTime.clock_seconds(clock) * PER_SECOND.fetch(unit)
          real.is_a?(Float) ? reading : reading.floor
        end

        def times
          return super unless GameTime.keeper

          Process::Tms.new(GameTime.keeper.seconds(:processor, "other_time").to_f, 0.0, 0.0, 0.0)
        end
      end

      # For Random's instances.
      module Generators
        def initialize(seed = GameTime.new_seed(:generators)) = super
      end

      # For Random. SecureRandom draws on `urandom`.
      module Seeds
        def srand(seed = new_seed) = super
        def new_seed = GameTime.keeper ? GameTime.new_seed(:other) : super
        def urandom(size) = GameTime.keeper ? GameTime.keeper.luck(:other).bytes(size) : super
      end

      # For every object.
      module Functions
        private

        def srand(seed = Random.new_seed) = super
        def sleep(*seconds) = seconds.first && GameTime.keeper&.skip(seconds.first) ? seconds.first.round : super
      end

      Time.singleton_class.prepend(TimeClock)
      Process.singleton_class.prepend(ProcessClocks)
      Random.prepend(Generators)
      Random.singleton_class.prepend(Seeds)
      KernelFunctions.override(Functions)
      follow_date
    end
  end
end
