# frozen_string_literal: true

# A seeded picture that uses every kind of draw. Its images are smooth, so that a sample which two
# renderers place a hair apart gives nearly the same colour.
class RandomScene
  BLENDS = %i[alpha alpha alpha none add add2 sub sub2 multiply screen].freeze
  KINDS = %i[plain turned morph tiles line box circle rect ellipse polygon curve].freeze

  def initialize(seed)
    @random = Random.new(seed)
    @images = Array.new(3) { gradient(rand(1..30), rand(1..30)) } + gradient(24, 16).slice_tiles(3, 2)
  end

  # Sixteen draws, whose sources include another target.
  def picture
    @images << target(4)
    target(16).to_image
  end

  def single_draw = target(1).to_image

  def under_cameras = blank.tap { |it| 6.times { under_cameras_of(it, rand(1..2)) } }.to_image

  # Six draws in the clip `box`.
  def within(box) = blank.tap { |it| it.clip(*box) { 6.times { under_cameras_of(it, rand(2)) } } }.to_image

  private

  def rand(range) = @random.rand(range)
  def pick(choices) = choices.sample(random: @random)
  def color = Array.new(4) { rand(256) }
  def points(count) = Array.new(count * 2) { rand(-15..70) }
  def paint = { alpha: pick([255, rand(256)]), blend: pick(BLENDS), z: rand(3) }

  def blank
    RenderTarget.new(rand(8..70), rand(8..70), color).tap do |it|
      it.min_filter = it.mag_filter = pick([TEXF_POINT, TEXF_LINEAR])
    end
  end

  def target(draws) = blank.tap { |it| draws.times { send(pick(KINDS), it) } }

  def under_cameras_of(target, depth)
    return send(pick(KINDS), target) if depth.zero?

    camera = { x: rand(-9.0..9.0), y: rand(-9.0..9.0), scale: pick([1, 2, rand(0.5..3.0)]),
               angle: pick([0, 0, 90, rand(360.0)]), center_x: 20, center_y: 20 }
    target.clip(rand(-9..9), rand(-9..9), rand(20..80), rand(20..80)) do
      target.transform(**camera) { under_cameras_of(target, depth - 1) }
    end
  end

  def gradient(width, height)
    base = color
    data = Array.new(width * height) { |i| base.map { (_1 / 2) + (2 * (i % width)) + (2 * (i / width)) } }
    Image.create_from_array(width, height, data.flatten)
  end

  def plain(target) = target.draw_ex(*points(1), pick(@images), paint)
  def line(target) = target.draw_line(*points(2), color, rand(3))
  def box(target) = target.public_send(pick(%i[draw_box draw_box_fill]), *points(2), color, rand(3))
  def circle(target) = target.public_send(pick(%i[draw_circle draw_circle_fill]), *points(1), rand(30), color)
  def tiles(target) = target.draw_tile(*points(1), [[0, nil, 5], [3]], @images[3, 6], *points(1), 3, 2)

  def rect(target) = target.draw_rect(*fractions(2), radius: pick([0, rand(20.0)]), **shape_look)
  def ellipse(target) = target.draw_ellipse(*fractions(1), *Array.new(rand(1..2)) { rand(40.0) }, **shape_look)
  def polygon(target) = target.draw_polygon(fractions(5).each_slice(2).to_a, **shape_look)
  def curve(target) = target.draw_path("M#{fractions(1).join(" ")}C#{fractions(3).join(" ")}", **shape_look)
  def fractions(count) = points(count).map { _1 + @random.rand }

  def shape_look
    ramp = [color, color, color]
    ink = pick([color, pick(@images), DXRubyRS::Gradient.linear(*fractions(2), ramp),
                DXRubyRS::Gradient.radial(*fractions(1), rand(9..50), ramp)])
    { pick(%i[fill stroke]) => ink, width: rand(9.0), blur: pick([0, 0, rand(6.0)]), **paint }
  end

  def turned(target)
    target.draw_ex(*points(1), pick(@images), angle: pick([0, 90, rand(360.0)]), scale_x: rand(-3.0..3.0),
                                              scale_y: pick([1, -1, rand(3.0)]), **paint)
  end

  def morph(target)
    corners = fractions(4)
    target.draw_morph(*corners, pick(@images), dividex: rand(1..3), color: pick([nil, color]), **paint)
  end
end
