# frozen_string_literal: true

module DXRubyRS
  module Play
    # A panel in front of everything that the game draws.
    class Overlay
      BACKGROUND = [215, 10, 10, 20].freeze
      LINE_HEIGHT = 16
      # Taken now, since programs replace Window's methods.
      DRAW = DXRuby::Window.method(:draw)

      def initialize
        @font = DXRuby::Font.new(LINE_HEIGHT - 2, "MS Gothic")
        @panel = DXRuby::RenderTarget.new(1, 1, BACKGROUND)
      end

      def show(lines, width, extra_height = 0)
        size = [width, (lines.size * LINE_HEIGHT) + 8 + extra_height]
        @panel.resize(*size) unless size == [@panel.width, @panel.height]
        lines.each_with_index { |line, row| @panel.draw_font(6, 4 + (row * LINE_HEIGHT), line, @font) }
        yield @panel if block_given?
        DRAW.call(DXRuby::Window.ox, DXRuby::Window.oy, @panel, Float::INFINITY)
      end
    end
  end
end
