# frozen_string_literal: true

# The pictures: small ones from letters, and the distance from shapes.
module Art
  PALETTE = { "." => [0, 0, 0, 0], "k" => [255, 38, 28, 54], "r" => [255, 255, 150, 50],
              "b" => [255, 30, 150, 140], "w" => [255, 255, 255, 255], "y" => [255, 255, 226, 120],
              "p" => [255, 214, 110, 240], "c" => [255, 110, 245, 225], "d" => [255, 40, 170, 190] }.freeze

  def self.pixels(rows) = Image.create_from_array(rows.first.size, rows.size, rows.join.chars.flat_map(&PALETTE))

  def self.earth(seed)
    random = Random.new(seed)
    stones = Array.new(7) { [random.rand(14), random.rand(15), [[108, 70, 66], [158, 112, 88]].sample(random:)] }
    stones.inject(Image.new(16, 16, [132, 88, 74])) { |tile, (x, y, color)| tile.box_fill(x, y, x + 2, y + 1, color) }
  end

  HERO = pixels(%w[..r.....r... ..rr...rr... ..rrrrrrr... ..rrrkrrkr.. ..rrwwwwwwk. ...rwwwww... w..yyyyyy...
                   rr.bbbbbbr.. .rrbbbbbb... ...bbbbbb... ...kk..kk... ...kkk.kkk..])
  SLIME = pixels(%w[....pppp.... ..pppppppp.. .pwpppppppp. .pppppkppkp. ppppppkppkpp pppppppppppp pppppppppppp
                    .pppppppppp.])
  GEM = pixels(%w[..wccc.. .wccccd. wwccccdd cccccddd .cccddd. ..ccdd.. ...cd...])
  LANTERN = pixels(%w[...kk... .kkkkkk. .kyyyyk. .kywwyk. .kywwyk. .kyyyyk. .kkkkkk.] + (%w[...kk...] * 13))
  GRASS = (0..15).inject(earth(1)) do |tile, x|
    tile.line(x, 0, x, 3 + (x * x % 3), [72, 160, 84]).line(x, 0, x, 1, [146, 214, 100])
  end
  TILES = [GRASS, earth(2), earth(3)].freeze
  FONT = Font.new(12)

  SKY = DXRubyRS::Gradient.linear(0, 0, 0, 190, %w[#2a2470 #8a4fb0 #ff8fa0 #ffd9a0])
  STARS = Array.new(60) { [_1 * 97 % 384, _1 * _1 * 13 % 90] }.freeze
  # Each range of hills has a colour, and moves by its own share of the camera's way.
  HILLS = { "#a66bb8" => 0.1, "#6f55a8" => 0.25, "#464a8c" => 0.45 }.map do |color, share|
    ridge = DXRubyRS::Path.new.move_to(0, 216)
    0.step(800, 8) do |x|
      ridge.line_to(x, 100 + (share * 120) + (16 * Math.sin((x / 43.0) + (share * 30))) + (6 * Math.sin(x / 17.0)))
    end
    [ridge.line_to(800, 216), color, share]
  end

  def self.draw_backdrop(target, camera_x)
    target.draw_rect(0, 0, 384, 216, fill: SKY)
    STARS.each { |x, y| target.draw_pixel(x, y, [255 - (y * 2), 255, 255, 255]) }
    draw_moon(target)
    HILLS.each { |ridge, fill, share| target.draw_path(ridge, x: -(camera_x * share).round, fill:) }
  end

  def self.draw_moon(target)
    target.draw_ellipse(318, 40, 20, fill: "#fffa", blur: 10).draw_ellipse(318, 40, 13, fill: "#fff8e0")
  end

  def self.glow(target, x, y, radius, color)
    fading = DXRubyRS::Gradient.radial(x, y, radius, { 0 => color, 0.45 => [120, *color], 1 => [0, *color] })
    target.draw_ellipse(x, y, radius, fill: fading, blend: :add)
  end
end
