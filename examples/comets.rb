# frozen_string_literal: true

# Fly with the arrow keys, collect the stars and dodge the comets. Escape quits.
require "dxruby"

# A disc that fades out towards its rim.
def glow(radius, color)
  image = Image.new(radius * 2, radius * 2)
  radius.downto(1) { |r| image.circle_fill(radius, radius, r, [255 * ((1 - (r - 1).fdiv(radius))**2), *color]) }
  image
end

SHIP = Image.load(File.join(__dir__, "ship.png"))
FIRE = glow(24, [255, 130, 50])
JET = glow(12, [90, 180, 255])
STAR = Image.new(32, 32).triangle_fill(16, 2, 28, 23, 4, 23, [255, 225, 90])
STAR.triangle_fill(16, 30, 28, 9, 4, 9, [255, 225, 90])
SKY = Image.new(640, 480)
480.times { |y| SKY.line(0, y, 639, y, [8 + (y / 16), 8, 30 + (y / 9)]) }
FONT = Font.new(24)

Thing = Struct.new(:kind, :x, :y, :speed)

x = 320
y = 400
score = best = 0
dust = Array.new(120) { Thing.new(:dust, rand(640), rand(480), rand(0.3..2.0)) }
things = []

Window.caption = "Comets"
Window.loop do
  break if Input.key_push?(K_ESCAPE)

  x = (x + (Input.x * 5)).clamp(20, 620)
  y = (y + (Input.y * 5)).clamp(20, 460)

  things << Thing.new(rand(3).zero? ? :star : :comet, rand(640), -30, rand(2.0..5.0)) if rand(9).zero?
  things.each { |thing| thing.y += thing.speed }
  touched = things.select { |thing| Math.hypot(thing.x - x, thing.y - y) < 26 }
  touched.each { |thing| score = thing.kind == :star ? score + 10 : 0 }
  things.reject! { |thing| thing.y > 600 || touched.include?(thing) }
  best = [best, score].max

  Window.draw(0, 0, SKY)
  dust.each do |speck|
    speck.y = (speck.y + speck.speed) % 480
    Window.draw_line(speck.x, speck.y, speck.x, speck.y + speck.speed, [speck.speed * 120, 255, 255, 255])
  end

  things.each do |thing|
    next Window.draw_ex(thing.x, thing.y, STAR, angle: thing.y, offset_sync: true) if thing.kind == :star

    12.times do |i|
      size = 1 - (i / 14.0)
      Window.draw_ex(thing.x, thing.y - (i * thing.speed * 1.5), FIRE,
                     scale_x: size, scale_y: size, blend: :add, offset_sync: true)
    end
  end

  Window.draw_ex(x, y + 22, JET, scale_y: rand(1.5..2.5), blend: :add, offset_sync: true)
  Window.draw_ex(x, y, SHIP, angle: Input.x * 12, offset_sync: true)
  Window.draw_font_ex(16, 12, "スコア #{score}   ベスト #{best}", FONT, edge: true, edge_color: [40, 20, 110])
end
