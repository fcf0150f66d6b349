# frozen_string_literal: true

# A seeded picture that uses every kind of draw. Its images are smooth, so that a sample which two
# renderers place a hair apart gives nearly the same colour.
class RandomScene
  BLENDS = %i[alpha alpha alpha none add add2 sub sub2].freeze
  KINDS = %i[plain turned morph tiles line box circle].freeze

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

  private

  def rand(range) = @random.rand(range)
  def pick(choices) = choices.sample(random: @random)
  def color = Array.new(4) { rand(256) }
  def points(count) = Array.new(count * 2) { rand(-15..70) }
  def paint = { alpha: pick([255, rand(256)]), blend: pick(BLENDS), z: rand(3) }

  def target(draws)
    RenderTarget.new(rand(8..70), rand(8..70), color).tap do |it|
      it.min_filter = it.mag_filter = pick([TEXF_POINT, TEXF_LINEAR])
      draws.times { send(pick(KINDS), it) }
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

  def turned(target)
    target.draw_ex(*points(1), pick(@images), angle: pick([0, 90, rand(360.0)]), scale_x: rand(-3.0..3.0),
                                              scale_y: pick([1, -1, rand(3.0)]), **paint)
  end

  def morph(target)
    corners = points(4).map { _1 + @random.rand }
    target.draw_morph(*corners, pick(@images), dividex: rand(1..3), color: pick([nil, color]), **paint)
  end
end
