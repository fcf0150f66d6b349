# frozen_string_literal: true

require "dxruby_rs"
require_relative "dxruby_shapes"

# This gem, on the renderer that DXRUBY_RENDERER names.
class DXRubyContender < Contender
  include DXRubyShapes

  def initialize(*)
    super
    @target = @scene.window ? Window : RenderTarget.new(@scene.width, @scene.height, [0, 0, 0])
    @images = @paths.map { Image.load(_1) }
    @target.mag_filter = @scene.sampling == :point ? TEXF_POINT : TEXF_LINEAR
  end

  def run(timer, draw)
    return run_in_window(timer, draw) if @scene.window

    timer.each_frame do |frame|
      draw.call(frame)
      @target.update
    end
    draw.call(0)
    @target.to_image.save("#{@picture}.png")
  end

  def sprites
    variants = @scene.sprites.map { |xs, ys, numbers, zs| [xs, ys, @images.values_at(*numbers), zs] }
    lambda do |frame|
      xs, ys, images, zs = variants[frame % variants.size]
      target = @target
      count = xs.size
      i = -1
      target.draw(xs[i], ys[i], images[i], zs[i]) while (i += 1) < count
    end
  end

  def many
    variants = @scene.sprites.map { |xs, ys| xs.zip(ys).flatten.pack("f*") }
    ->(frame) { @target.draw_many(@images.first, variants[frame % variants.size]) }
  end

  def doubled
    image = @images.first
    in_turns(@scene.sprites.map { |xs, ys| xs.zip(ys) }, proc { |x, y| @target.draw_scale(x, y, image, 2, 2) })
  end

  def enlarged
    scale = @scene.width / @scene.side
    ->(_) { @target.draw_scale(0, 0, @images.first, scale, scale, 0, 0) }
  end

  def turned
    variants = @scene.turned
    image = @images.first
    lambda do |frame|
      xs, ys, angles, scales = variants[frame % variants.size]
      i = -1
      while (i += 1) < xs.size
        @target.draw_ex(xs[i], ys[i], image, angle: angles[i], scale_x: scales[i], scale_y: scales[i])
      end
    end
  end

  def tiles
    maps = @scene.maps
    lambda do |frame|
      maps.each_with_index do |map, layer|
        scroll = @scene.scroll(frame, layer)
        @target.draw_tile(0, 0, map, @images, scroll, scroll, nil, nil)
      end
    end
  end

  def text
    font = Font.new(@scene.side)
    ->(frame) { @scene.each_line(frame) { |x, y, line| @target.draw_font(x, y, line, font) } }
  end

  def shapes
    variants = @scene.shapes
    palette = @scene.palette
    lambda do |frame|
      x1, y1, x2, y2, colors = variants[frame % variants.size]
      i = -1
      while (i += 2) < x1.size
        @target.draw_line(x1[i - 1], y1[i - 1], x2[i - 1], y2[i - 1], palette[colors[i - 1]])
        @target.draw_box_fill(x1[i], y1[i], x2[i], y2[i], palette[colors[i]])
      end
    end
  end

  def chain
    variants = @scene.sprites
    targets = Array.new(@scene.total - 1) { RenderTarget.new(@scene.width, @scene.height, [0, 0, 0]) } << @target
    lambda do |frame|
      xs, ys = variants[frame % variants.size]
      targets.each_with_index do |target, i|
        target.draw(0, 0, targets[i - 1]) if i.positive?
        target.draw(xs[i], ys[i], @images.first)
      end
    end
  end

  private

  def run_in_window(timer, draw)
    Window.resize(@scene.width, @scene.height)
    Window.fps = nil
    Window.loop { draw.call(timer.next_frame || break) }
    draw.call(0)
    Window.update
    Window.get_screen_shot("#{@picture}.png")
  end
end
