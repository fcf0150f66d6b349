# frozen_string_literal: true

module DXRubyRS
  module Play
    # Shows frame times, draw calls and memory.
    class Stats < Attachment
      FRAMES = 110
      GRAPH_HEIGHT = 48
      IN_TIME = [90, 220, 120].freeze
      LATE = [255, 90, 80].freeze

      def start
        @loads = []
        @overlay = Overlay.new
        @figures = DXRubyRS.stats
      end

      def before_show
        @overlay.show(lines, (2 * FRAMES) + 12, GRAPH_HEIGHT) do |panel|
          bottom = panel.height - 4
          @loads.each_with_index { |load, index| draw_bar(panel, 6 + (2 * index), bottom, load) }
          panel.draw_line(6, bottom - (GRAPH_HEIGHT / 2), panel.width - 6, bottom - (GRAPH_HEIGHT / 2), [160, 160, 160])
        end
        @drawing_since = GameTime.real_microseconds
      end

      def after_input = @started = GameTime.real_microseconds

      def before_wait = @waiting_since = GameTime.real_microseconds

      def after_show
        @figures = DXRubyRS.stats
        @loads = [*@loads.last(FRAMES - 1), work / 1e6 / Frame.seconds]
      end

      private

      # The program's part and the drawing, without the wait between them.
      def work
        program = @started && @waiting_since ? [@waiting_since - @started, 0].max : 0
        program + GameTime.real_microseconds - @drawing_since
      end

      # The line across the middle is the whole of a frame's time.
      def draw_bar(panel, x, bottom, load)
        panel.draw_box_fill(x, bottom - ([load, 2].min * GRAPH_HEIGHT / 2), x + 1, bottom, load > 1 ? LATE : IN_TIME)
      end

      def lines
        memory = Memory.stats.map do |name, use|
          format("%<name>-10s %<size>7.1f MB", name:, size: use.values.sum { _1[:bytes] } / 1e6)
        end
        [format("%<ms>.2f ms on the %<name>s", ms: (@loads.last || 0) * Frame.seconds * 1000, name: DXRubyRS.renderer),
         "#{@figures[:draw_calls]} draw calls, #{@figures[:quads]} quads", *memory]
      end
    end
  end
end
