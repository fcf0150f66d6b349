# frozen_string_literal: true

# Times frames from one `next_frame` to the next.
class FrameTimer
  WARM_UP_FRAMES = 8
  SECONDS = 1.0

  # For frames that another program has timed.
  attr_writer :milliseconds

  def initialize
    @starts = []
  end

  # The next frame's number, or nil when enough have been timed.
  def next_frame
    @starts << Process.clock_gettime(Process::CLOCK_MONOTONIC)
    @starts.size if @starts.size < WARM_UP_FRAMES * 2 || @starts.last - @starts[WARM_UP_FRAMES] < SECONDS
  end

  def each_frame
    while (frame = next_frame)
      yield frame
    end
  end

  # The median and the 99th percentile, in milliseconds.
  def result
    @milliseconds ||= @starts.each_cons(2).map { |from, to| (to - from) * 1000 }
    times = @milliseconds.drop(WARM_UP_FRAMES).sort
    [times[times.size / 2], times[times.size * 99 / 100]]
  end
end
