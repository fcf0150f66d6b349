# frozen_string_literal: true

module DXRubyRS
  module Play
    # Decides what the game sees of time and chance.
    class Timekeeper < Attachment
      attr_reader :seed, :epoch

      # `epoch` is the Unix time at the start, in whole seconds.
      def initialize(clock, seed: Random.new_seed % (2**53), epoch: Time.now.to_i)
        super()
        @clock = clock
        @seed = seed
        @epoch = epoch
        @uptime = GameTime.real_microseconds / 1_000_000
        @seeds = Random.new(seed + 1)
        Random.srand(seed)
        Frame.impose(0.0, 0, 0.0)
        GameTime.keeper = self
      end

      def wall_seconds = epoch + Rational(now, 1_000_000)
      def monotonic_seconds = @uptime + Rational(now, 1_000_000)
      def next_seed = @seeds.rand(2**64)

      # Whether a sleep is over already.
      def skip(seconds) = !paced? && @clock.skip(seconds)

      def paced? = !@clock.virtual?
      def after_show = Frame.impose(*next_frame)

      def finish
        GameTime.keeper = nil
        Frame.impose(nil, nil, nil)
      end

      private

      def now = @clock.now
      def next_frame = @clock.next_frame
    end
  end
end
