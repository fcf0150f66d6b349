# frozen_string_literal: true

require "gosu"

# Gosu 1.4, on whichever OpenGL the machine has.
class GosuContender < Contender
  def initialize(*)
    super
    # Gosu calls back only into a subclass.
    @window = Class.new(Gosu::Window).new(@scene.width, @scene.height, update_interval: 0)
    @images = @paths.map { Gosu::Image.new(_1, tileable: true) }
  end

  def run(timer, draw)
    frame = 0
    @window.define_singleton_method(:update) { (frame = timer.next_frame) || close! }
    @window.define_singleton_method(:draw) { draw.call(frame) if frame }
    @window.show
    Gosu.render(@scene.width, @scene.height) { on_black { draw.call(0) } }.save("#{@picture}.png")
  end

  def sprites
    variants = @scene.sprites.map { |xs, ys, numbers, zs| [xs, ys, @images.values_at(*numbers), zs] }
    lambda do |frame|
      xs, ys, images, zs = variants[frame % variants.size]
      count = xs.size
      i = -1
      images[i].draw(xs[i], ys[i], zs[i]) while (i += 1) < count
    end
  end

  def turned
    variants = @scene.turned
    half = @scene.side / 2
    lambda do |frame|
      xs, ys, angles, scales = variants[frame % variants.size]
      i = -1
      while (i += 1) < xs.size
        @images[0].draw_rot(xs[i] + half, ys[i] + half, 0, angles[i], 0.5, 0.5, scales[i], scales[i])
      end
    end
  end

  def tiles
    maps = @scene.maps
    ->(frame) { each_tile(maps, frame) { |x, y, tile| @images[tile].draw(x, y, 0) } }
  end

  def text
    font = Gosu::Font.new(@scene.side, name: Scenes::FONT)
    ->(frame) { @scene.each_line(frame) { |x, y, line| font.draw_text(line, x, y, 0) } }
  end

  def shapes
    variants = @scene.shapes
    palette = @scene.palette.map { Gosu::Color.rgb(*_1) }
    lambda do |frame|
      x1, y1, x2, y2, colors = variants[frame % variants.size]
      i = -1
      while (i += 2) < x1.size
        color = palette[colors[i - 1]]
        Gosu.draw_line(x1[i - 1], y1[i - 1], color, x2[i - 1], y2[i - 1], color)
        Gosu.draw_rect(x1[i], y1[i], x2[i] - x1[i] + 1, y2[i] - y1[i] + 1, palette[colors[i]])
      end
    end
  end

  private

  def on_black
    Gosu.draw_rect(0, 0, @scene.width, @scene.height, Gosu::Color::BLACK, -1)
    yield
  end
end
