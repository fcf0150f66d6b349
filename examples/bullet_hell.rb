# frozen_string_literal: true

# 20,000 bullets, each a Sprite. Move with the arrow keys; the orbiting shields swallow what they touch.
require "dxruby"

# Flies outwards along a curve, and starts again from the middle.
class Bullet < Sprite
  IMAGES = Array.new(12) { |i| Image.new(4, 4).circle_fill(2, 2, 2, [255, 70, 110]).change_hls(i * 30) }
  LIFE = 400

  def initialize(number)
    super(0, 0, IMAGES[number % 50 * 12 / 50])
    @age = number / 50
    heading = (number % 50 * Math::PI / 25) + (Math.sin(@age * Math::PI / 100) * 0.6)
    @dx = Math.cos(heading)
    @dy = Math.sin(heading)
    self.collision = [2, 2, 2]
  end

  def update
    self.visible = self.collision_enable = true if (@age = (@age + 1) % LIFE).zero?
    self.x = 318 + (@dx * @age)
    self.y = 180 + (@dy * @age)
  end

  def hit
    self.visible = self.collision_enable = false
  end
end

bullets = Array.new(20_000) { |number| Bullet.new(number) }
ship = Sprite.new(320, 400, Image.load(File.join(__dir__, "ship.png")))
ship.collision = [24, 24, 3]
shields = Array.new(6) { Sprite.new(0, 0, Image.new(32, 32).circle(16, 16, 16, C_CYAN)) }
shields.each { |shield| shield.collision = [16, 16, 16] }
[ship, *shields].each { |sprite| sprite.offset_sync = true }
hits = 0

Window.caption = "Bullet hell"
Window.loop do
  break if Input.key_push?(K_ESCAPE)

  ship.x = (ship.x + (Input.x * 3)).clamp(0, 640)
  ship.y = (ship.y + (Input.y * 3)).clamp(0, 480)
  shields.each_with_index do |shield, i|
    turn = (Window.running_time / 500) + (i * Math::PI / 3)
    shield.x = ship.x + (Math.cos(turn) * 48)
    shield.y = ship.y + (Math.sin(turn) * 48)
  end

  Sprite.update(bullets)
  Sprite.check(shields, bullets)
  hits += 1 if Sprite.check(ship, bullets)

  Sprite.draw([bullets, shields, ship])
  Window.draw_font_ex(8, 8, "#{Window.real_fps} fps   load #{Window.get_load.round}%   hits #{hits}", Font.default,
                      edge: true)
end
