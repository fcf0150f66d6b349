# frozen_string_literal: true

require "etc"
require "open3"

# Blend2D, called from C++ with the better of no worker thread and one for each core. BLEND2D_PROGRAM names the program
# that blend2d.cpp was compiled to. Each scene here is a kind of draw, and the numbers of every draw in each variant.
class Blend2DContender < Contender
  PROGRAM = ENV.fetch("BLEND2D_PROGRAM") { raise LoadError, "BLEND2D_PROGRAM is not set" }

  def run(timer, (kind, variants))
    is_covered = @scene.kind == :enlarged ? 1 : 0
    settings = [kind, @scene.sampling, @scene.width, @scene.height, is_covered, FrameTimer::SECONDS]
    input = [*settings, *[@paths, @scene.star(20, 0).flatten, variants].map { counted(_1) }].join(" ")
    runs = [0, Etc.nprocessors].map do |threads|
      output, status = Open3.capture2(PROGRAM, threads.to_s, "#{@picture}.png", stdin_data: input)
      status.success? ? output.split.map { Float(_1) } : abort("#{PROGRAM} failed")
    end
    timer.milliseconds = runs.max_by(&:size)
  end

  # Blend2D has no z, and the sorting is not counted against it.
  def sprites
    [:sprite, @scene.sprites.map { |*columns, zs| columns.transpose.values_at(*sorted_by(zs)) }]
  end
  alias many sprites

  def turned = [:turned, @scene.turned.map(&:transpose)]

  def doubled
    side = @scene.side
    box_around = proc { |x, y| [x - (side / 2), y - (side / 2), 2 * side, 2 * side] }
    [:scaled, @scene.sprites.map { |xs, ys| xs.zip(ys).map(&box_around) }]
  end

  def enlarged = [:scaled, [[[0, 0, @scene.width, @scene.height]]]]

  def circles = smooth(:circle) { |x, y, radius, _, rgb| [x, y, radius, argb(128, rgb)] }
  def gradient_boxes = smooth(:gradient_box) { |x, y, _, _, rgb| [x, y, argb(255, rgb), argb(255, rgb.reverse)] }
  def kept_stars = smooth(:moved_star) { |x, y, _, _, rgb| [x, y, argb(128, rgb)] }
  def whole_stars = smooth(:moved_star) { |x, y, _, _, rgb| [x.to_i, y.to_i, argb(128, rgb)] }

  def stars
    palette = @scene.palette
    [:star, @scene.stars.map { |stars| stars.map { |points, color| [argb(128, palette[color]), *points.flatten] } }]
  end

  def curves
    color = argb(255, @scene.palette.last)
    [:curve, @scene.curves.map { |curves| curves.map { [color, *_1] } }]
  end

  private

  def smooth(kind)
    palette = @scene.palette
    [kind, @scene.smooth.map { |columns| columns.transpose.map { |*numbers, color| yield(*numbers, palette[color]) } }]
  end

  def argb(alpha, rgb) = [alpha, *rgb].pack("C4").unpack1("N")

  # Every list starts with its length.
  def counted(item) = item.is_a?(Array) ? [item.size, *item.map { counted(_1) }] : item
end
