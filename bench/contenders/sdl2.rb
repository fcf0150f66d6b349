# frozen_string_literal: true

ENV["SDL_RENDER_BATCHING"] = "1"
ENV["SDL_RENDER_SCALE_QUALITY"] = "linear"
# Otherwise SDL shows its software frames through OpenGL, which is slow without a GPU.
ENV["SDL_FRAMEBUFFER_ACCELERATION"] = "0"
require "sdl2"

# ruby-sdl2, on its software renderer unless SDL_RENDER_DRIVER names another.
class SDL2Contender < Contender
  def initialize(*)
    super
    ENV["SDL_RENDER_DRIVER"] ||= "software"
    SDL2.init(SDL2::INIT_VIDEO)
    @renderer = SDL2::Window.create("bench", 0, 0, @scene.width, @scene.height, 0).create_renderer(-1, 0)
    @images = @paths.map { @renderer.load_texture(_1) }
    @rect = SDL2::Rect.new(0, 0, @scene.side, @scene.side)
  end

  def run(timer, draw)
    timer.each_frame do |frame|
      clear
      draw.call(frame)
      @renderer.present
    end
    clear
    draw.call(0)
    File.binwrite("#{@picture}.argb", @renderer.read_pixels(nil, SDL2::PixelFormat::BGRA8888))
  end

  def sprites
    variants = @scene.sprites.map { |xs, ys, numbers, zs| [xs, ys, @images.values_at(*numbers), zs] }
    in_order = [*0...@scene.total]
    lambda do |frame|
      xs, ys, images, zs = variants[frame % variants.size]
      copy_all(@scene.images > 1 ? sorted_by(zs) : in_order, xs, ys, images)
    end
  end

  def turned
    variants = @scene.turned
    lambda do |frame|
      xs, ys, angles, scales = variants[frame % variants.size]
      xs.each_index do |i|
        side = @rect.w = @rect.h = (@scene.side * scales[i]).round
        @rect.x = xs[i] + ((@scene.side - side) / 2)
        @rect.y = ys[i] + ((@scene.side - side) / 2)
        @renderer.copy_ex(@images[0], nil, @rect, angles[i], nil, 0)
      end
    end
  end

  def tiles
    maps = @scene.maps
    ->(frame) { each_tile(maps, frame) { |x, y, tile| copy(x, y, @images[tile]) } }
  end

  def text
    SDL2::TTF.init
    font = SDL2::TTF.open(Scenes::FONT, @scene.side)
    lambda do |frame|
      @scene.each_line(frame) do |x, y, line|
        surface = font.render_blended(line, [255, 255, 255])
        texture = @renderer.create_texture_from(surface)
        @renderer.copy(texture, nil, SDL2::Rect.new(x, y, surface.w, surface.h))
        [surface, texture].each(&:destroy)
      end
    end
  end

  def shapes
    variants = @scene.shapes
    palette = @scene.palette
    lambda do |frame|
      x1, y1, x2, y2, colors = variants[frame % variants.size]
      x1.each_index do |i|
        @renderer.draw_color = palette[colors[i]]
        next @renderer.draw_line(x1[i], y1[i], x2[i], y2[i]) if i.even?

        @renderer.fill_rect(SDL2::Rect.new(x1[i], y1[i], x2[i] - x1[i] + 1, y2[i] - y1[i] + 1))
      end
    end
  end

  def chain
    variants = @scene.sprites
    targets = Array.new(@scene.total - 1) do
      @renderer.create_texture(SDL2::PixelFormat::ARGB8888, SDL2::Texture::ACCESS_TARGET, @scene.width, @scene.height)
    end << nil
    lambda do |frame|
      xs, ys = variants[frame % variants.size]
      targets.each_with_index do |target, i|
        target ? @renderer.render_target = target : @renderer.reset_render_target
        clear
        @renderer.copy(targets[i - 1], nil, nil) if i.positive?
        copy(xs[i], ys[i], @images.first)
      end
    end
  end

  private

  def clear
    @renderer.draw_color = [0, 0, 0]
    @renderer.clear
  end

  def copy(x, y, image)
    @rect.x = x
    @rect.y = y
    @renderer.copy(image, nil, @rect)
  end

  def copy_all(order, lefts, tops, images)
    rect = @rect
    n = -1
    while (i = order[n += 1])
      rect.x = lefts[i]
      rect.y = tops[i]
      @renderer.copy(images[i], nil, rect)
    end
  end
end
