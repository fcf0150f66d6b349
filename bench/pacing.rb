# frozen_string_literal: true

# How close to their deadlines the frames of an idle, headless game start, and what that costs.
module Pacing
  FRAMES = 600

  def self.report(filter)
    return unless "pacing".match?(filter)

    ENV["DXRUBY_HEADLESS"] = "1"
    starts, processor = sample.transpose
    errors = starts.each_cons(2).map { |from, to| (to - from - (1.0 / 60)).abs * 1000 }.sort
    Table.print("Pacing at 60 frames a second", [{
                  "Median error, ms" => Table.figure(errors[errors.size / 2]),
                  "99th percentile, ms" => Table.figure(errors[errors.size * 99 / 100]),
                  "Share of a core" => format("%.1f%%", 100 * (processor.last - processor.first) / (FRAMES / 60.0))
                }])
  end

  def self.sample
    clocks = [Process::CLOCK_MONOTONIC, Process::CLOCK_PROCESS_CPUTIME_ID]
    times = []
    Window.loop { Window.close if (times << clocks.map { Process.clock_gettime(_1) }).size > FRAMES + 5 }
    times.drop(5)
  end
end
