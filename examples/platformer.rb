# frozen_string_literal: true

# Arrow keys run and Space jumps. Gather the gems, and land on the slimes. The window can be resized.
require "dxruby"
require_relative "platformer/art"
require_relative "platformer/level"

Window.caption = "Lanterns"
Window.resize(384, 216)
Window.scale = 3
Window.resizable = true
Window.scale_mode = :integer
Window.mag_filter = TEXF_POINT

# A sprite that falls, is stopped by the ground, and flashes when it is hit.
class Body < Sprite
  attr_accessor :speed_x, :speed_y, :hurt

  def initialize(x, y, image, speed_x = 0)
    super(x, y, image)
    @speed_x = speed_x
    @speed_y = @hurt = 0
  end

  def free?(dx, dy)
    corners = [2, image.width - 3].product([2, image.height - 1])
    corners.none? { |right, down| Level.solid?(x + dx + right, y + dy + down) }
  end

  def standing? = !free?(0, 1)

  def update
    self.x += speed_x if free?(speed_x, 0)
    self.scale_x = speed_x <=> 0 unless speed_x.zero?
    fall
    self.hurt = [hurt - 1, 0].max
    self.flash = [hurt * 16, 255, 255, 255]
  end

  def fall
    self.speed_y = [speed_y + 0.25, 5].min
    self.speed_y = (speed_y / 2).truncate until speed_y.zero? || free?(0, speed_y)
    self.y += speed_y
  end
end

hero = Body.new(*Level.places("H").first, Art::HERO)
slimes = Level.places("S").map { |x, y| Body.new(x, y, Art::SLIME, -0.4) }
gems = Level.places("*").map { |x, y| Sprite.new(x + 4, y + 4, Art::GEM) }
gem_count = gems.size
lanterns = Level.places("L")
light = RenderTarget.new(Window.width, Window.height, [104, 104, 168])
camera_x = hero.x
jolt = frame = 0

play = lambda do
  hero.speed_x = Input.x * 1.6
  hero.speed_y = -5 if Input.key_push?(K_SPACE) && hero.standing?
  slimes.each { _1.speed_x *= -1 if !_1.free?(_1.speed_x, 0) || _1.free?(_1.speed_x * 25, 4) }
  Sprite.update([hero, slimes])
  gems -= hero.check(gems)
  hero.check(slimes).select { _1.hurt.zero? && hero.hurt.zero? }.each do |slime|
    (hero.speed_y.positive? ? slime : hero).hurt = 20
    hero.speed_y = -4
    jolt = 1
  end
  slimes.reject! { _1.hurt == 1 }
end

Window.loop do
  frame += 1
  play.call

  # A hit zooms and shakes the camera. At rest it sits on whole pixels.
  jolt = jolt > 0.02 ? jolt * 0.9 : 0
  camera_x = (camera_x + ((hero.x - camera_x) * 0.08)).clamp(192, Level::WIDTH - 192)
  camera = { x: 192 - camera_x.round + (rand(-3..3) * jolt), y: rand(-3..3) * jolt, scale: 1 + (jolt * 0.3),
             angle: rand(-1.5..1.5) * jolt, center_x: hero.x, center_y: hero.y }

  Art.draw_backdrop(Window, camera_x)
  Window.transform(**camera) do
    Window.draw_tile(0, 0, Level::MAP, Art::TILES, 0, 0, Level::MAP.first.size, Level::MAP.size)
    lanterns.each { |x, y| Window.draw(x + 4, y - 4, Art::LANTERN) }
    Sprite.draw([gems, slimes, hero])
  end
  light.transform(**camera) do
    lanterns.each { |x, y| Art.glow(light, x + 8, y, 84 + (3 * Math.sin((frame / 7.0) + x)), [255, 190, 90]) }
    gems.each { Art.glow(light, _1.x + 4, _1.y + 4, 20, [110, 255, 230]) }
    Art.glow(light, hero.x + 6, hero.y + 6, 52, [190, 170, 130])
  end
  Art.draw_moon(light)
  Window.draw_ex(0, 0, light, blend: :multiply)

  Window.draw_rect(6, 6, 58, 16, radius: 8, fill: "#0008", stroke: "#fff3").draw(12, 10, Art::GEM)
  Window.draw_font(25, 8, "#{gem_count - gems.size} / #{gem_count}", Art::FONT)
end
