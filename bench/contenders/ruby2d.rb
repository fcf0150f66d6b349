# frozen_string_literal: true

ENV["SDL_RENDER_DRIVER"] ||= "software"
ENV["SDL_FRAMEBUFFER_ACCELERATION"] = "0"
require "ruby2d/core"

# Ruby2D 1.0, on SDL3's software renderer unless SDL_RENDER_DRIVER names another.
class Ruby2DContender < Contender
  def initialize(*)
    super
    @window = Ruby2D::DSL.window
    @window.set(width: @scene.width, height: @scene.height, fps_cap: :infinity, highdpi: false)
    @images = @paths.map { Ruby2D::Image.new(_1, add: false) }
  end

  def run(timer, draw)
    frame = saved = nil
    @window.update do
      next @window.close if saved

      frame = timer.next_frame
      saved = @window.screenshot("#{@picture}.png") unless frame
    end
    @window.render { draw.call(frame || 0) }
    @window.show
  end

  def sprites
    variants = @scene.sprites.map { |xs, ys, numbers, zs| [xs, ys, @images.values_at(*numbers), zs] }
    in_order = [*0...@scene.total]
    lambda do |frame|
      xs, ys, images, zs = variants[frame % variants.size]
      order = @scene.images > 1 ? sorted_by(zs) : in_order
      n = -1
      while (i = order[n += 1])
        images[i].render(x: xs[i], y: ys[i])
      end
    end
  end

  def turned
    variants = @scene.turned
    lambda do |frame|
      xs, ys, angles, scales = variants[frame % variants.size]
      xs.each_index do |i|
        side = @scene.side * scales[i]
        inset = (@scene.side - side) / 2
        @images[0].render(x: xs[i] + inset, y: ys[i] + inset, width: side, height: side, rotate: angles[i])
      end
    end
  end

  def text
    label = Ruby2D::Text.new("", size: @scene.side, font: Scenes::FONT, add: false)
    lambda do |frame|
      @scene.each_line(frame) do |x, y, line|
        label.content = line
        label.render(x:, y:)
      end
    end
  end

  def tiles
    maps = @scene.maps
    ->(frame) { each_tile(maps, frame) { |x, y, tile| @images[tile].render(x:, y:) } }
  end
end
