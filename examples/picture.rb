# frozen_string_literal: true

# Draws a picture without a window, and saves it as out.png.
require "dxruby_rs"

ship = Image.load(File.join(__dir__, "ship.png"))
glow = Image.new(48, 48)
24.downto(1) { |radius| glow.circle_fill(24, 24, radius, [((25 - radius)**2) / 3, 255, 150, 60]) }

sky = RenderTarget.new(640, 320, [12, 10, 36])
random = Random.new(7)
300.times { sky.draw_pixel(random.rand(640), random.rand(320), [random.rand(255), 255, 255, 255], -2) }
sky.draw_circle_fill(540, 400, 190, [30, 50, 110], -1).draw_circle(540, 400, 196, [90, 130, 220], -1)

# A larger z is in front, whatever the order of the calls.
60.times do |step|
  x = step * 9.5
  y = 150 - (Math.sin(step / 8.0) * 90)
  size = 0.3 + (step / 45.0)
  heading = 90 - (Math.cos(step / 8.0) * 50)
  sky.draw_ex(x, y, ship, angle: heading, scale_x: size, scale_y: size, alpha: 60 + (step * 3.3), z: 1) if step % 8 == 3
  sky.draw_ex(x, y, glow, scale_x: size, scale_y: size, blend: :add)
end

sky.to_image.save("out.png")
puts "Drew out.png on the #{DXRubyRS.renderer}"
