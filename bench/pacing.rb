# frozen_string_literal: true

# How close to their deadlines the frames of an idle, headless game start, and what that costs.
module Pacing
  FRAMES = 600
  STEADY_FRAMES = 10_000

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

  def self.report_steadiness(filter)
    return unless "steadiness".match?(filter)

    rows = [50, 10_000].map do |sprites|
      median, slow = steady_times(sprites).sort.values_at(STEADY_FRAMES / 2, STEADY_FRAMES * 99 / 100)
      { "Sprites" => sprites, "Median, ms" => Table.figure(median), "99th percentile, ms" => Table.figure(slow),
        "Ratio" => format("%.2fx", slow / median) }
    end
    Table.print("#{STEADY_FRAMES} frames of a steady scene", rows)
  end

  def self.steady_times(count)
    image = Image.new(32, 32).circle_fill(16, 16, 16, [128, 255, 0, 0])
    target = RenderTarget.new(640, 480)
    sprites = Array.new(count) { Sprite.new(_1 * 37 % 608, _1 * 91 % 448, image).tap { |it| it.target = target } }
    Array.new(STEADY_FRAMES) do
      start = Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond)
      Sprite.draw(sprites)
      target.update
      Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond) - start
    end
  end

  def self.sample
    clocks = [Process::CLOCK_MONOTONIC, Process::CLOCK_PROCESS_CPUTIME_ID]
    times = []
    Window.loop { Window.close if (times << clocks.map { Process.clock_gettime(_1) }).size > FRAMES + 5 }
    times.drop(5)
  end
end
