# frozen_string_literal: true

require "cairo"

# The cairo gem, on an image surface.
class CairoContender < Contender
  def initialize(*)
    super
    @surface = Cairo::ImageSurface.new(:rgb24, @scene.width, @scene.height)
    @context = Cairo::Context.new(@surface)
    @colors = @scene.palette.map { |rgb| rgb.map { _1 / 255.0 } }
    @paints = @colors.map { Cairo::SolidPattern.new(*_1, 128 / 255.0) }
  end

  def run(timer, draw)
    timer.each_frame { frame(draw, _1) }
    frame(draw, 0)
    @surface.write_to_png("#{@picture}.png")
  end

  def circles
    each_smooth_shape do |x, y, radius, _, color|
      @context.set_source(@paints[color]).arc(x, y, radius, 0, 2 * Math::PI).fill
    end
  end

  def gradient_boxes
    each_smooth_shape do |x, y, _, _, color|
      ramp = Cairo::LinearPattern.new(x, y, x + 60, y + 40)
      ramp.add_color_stop_rgb(0, *@colors[color]).add_color_stop_rgb(1, *@colors[color].reverse)
      @context.set_source(ramp).rounded_rectangle(x, y, 60, 40, 8)
      @context.fill
    end
  end

  def stars
    each_star do |points, color|
      points.each { |x, y| @context.line_to(x, y) }
      @context.set_source(@paints[color]).fill
    end
  end

  def kept_stars = moved_stars(&:itself)
  def whole_stars = moved_stars(&:to_i)

  def curves
    @context.set_line_width(3).set_line_cap(:round)
    each_curve { |x, y, *rest| @context.set_source_rgb(*@colors.last).move_to(x, y).curve_to(*rest).stroke }
  end

  private

  def frame(draw, number)
    @context.set_source_rgb(0, 0, 0).paint
    draw.call(number)
  end

  def moved_stars
    @scene.star(20, 0).each { @context.line_to(*_1) }
    path = @context.copy_path
    @context.new_path
    each_smooth_shape do |x, y, _, _, color|
      @context.identity_matrix.translate(yield(x), yield(y)).append_path(path).set_source(@paints[color]).fill
    end
  end
end
