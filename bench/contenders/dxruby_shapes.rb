# frozen_string_literal: true

# This gem's scenes of smooth shapes.
module DXRubyShapes
  def circles
    colors = translucent_palette
    each_smooth_shape { |x, y, radius, _, color| @target.draw_ellipse(x, y, radius, fill: colors[color]) }
  end

  def gradient_boxes
    ramps = @scene.palette.map { [_1, _1.reverse] }
    each_smooth_shape do |x, y, _, _, color|
      @target.draw_rect(x, y, 60, 40, radius: 8, fill: DXRubyRS::Gradient.linear(x, y, x + 60, y + 40, ramps[color]))
    end
  end

  def stars
    colors = translucent_palette
    each_star { |points, color| @target.draw_polygon(points, fill: colors[color]) }
  end

  def kept_stars
    colors = translucent_palette
    path = star_path
    each_smooth_shape { |x, y, _, _, color| @target.draw_path(path, x:, y:, fill: colors[color]) }
  end

  def whole_stars
    colors = translucent_palette
    path = star_path
    each_smooth_shape { |x, y, _, _, color| @target.draw_path(path, x: x.to_i, y: y.to_i, fill: colors[color]) }
  end

  def curves
    color = @scene.palette.last
    each_curve do |x, y, *rest|
      @target.draw_path(DXRubyRS::Path.new.move_to(x, y).curve_to(*rest), stroke: color, width: 3, cap: :round)
    end
  end

  private

  def translucent_palette = @scene.palette.map { [128, *_1] }
  def star_path = @scene.star(20, 0).inject(DXRubyRS::Path.new) { |path, point| path.line_to(*point) }
end
