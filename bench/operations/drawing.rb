# frozen_string_literal: true

ENV["DXRUBY_HEADLESS"] = "1"
target = RenderTarget.new(640, 480)
images = Array.new(64) { Image.new(32, 32, [128, 255, 0, 0]) }
canvas = Image.new(640, 480, C_BLUE)
copy = ["copy of the frame", canvas.dup.then { |other| -> { other.copy_rect(0, 0, canvas) } }]
random = Random.new(2)

time_call "draw", target, "draw(xs[i], ys[i], things[i], zs[i])", images, original: 27
time_call "draw, on Window", Window, "draw(xs[i], ys[i], things[i], zs[i])", images, original: 27
time_call "draw, Float position", target, "draw(10.5, 20.25, things[i], zs[i])", images
time_call "draw_alpha", target, "draw_alpha(xs[i], ys[i], things[i], 128)", images
time_call "draw_rot", target, "draw_rot(xs[i], ys[i], things[i], zs[i])", images
time_call "draw_scale", target, "draw_scale(xs[i], ys[i], things[i], 1.5, 0.7)", images
time_call "draw_ex, three options", target, "draw_ex(xs[i], ys[i], things[i], angle: 30, alpha: 128, z: zs[i])", images,
          original: 481
time_call "draw_morph", target, "draw_morph(xs[i], ys[i], 50, 0, 60, 70, 0, 40, things[i])", images
time_call "draw_line", target, "draw_line(xs[i], ys[i], 5, 9, things[i])", [C_RED]
time_call "draw_circle_fill", target, "draw_circle_fill(xs[i], ys[i], 9, things[i])", [C_RED]

dot = Image.new(4, 4, [128, 255, 0, 0])
flat = Array.new(250_000) { [random.rand(636), random.rand(476)] }.flatten
packed = flat.pack("f*")
{ "packed String" => packed, "Array" => flat }.each do |kind, positions|
  time("draw_many, reserving from a #{kind}", ["copy", -> { packed.dup.setbyte(0, 0) }], count: 250_000) do
    target.draw_many(dot, positions).discard
  end
end
time("draw_many, a frame of 250,000 4x4", copy) { target.draw_many(dot, packed).update }

places = Array.new(1000) { [random.rand(600), random.rand(440)] }
frames = {
  "draw_scale, mirrored" => ->(x, y) { target.draw_scale(x, y, images[0], -1, 1) },
  "draw_scale, to 0.7" => ->(x, y) { target.draw_scale(x, y, images[0], 0.7, 0.7) },
  "draw_morph" => ->(x, y) { target.draw_morph(x, y, x + 40, y + 5, x + 30, y + 36, x - 4, y + 30, images[0]) },
  "draw_circle" => ->(x, y) { target.draw_circle(x, y, 16, C_RED) },
  "draw_circle_fill" => ->(x, y) { target.draw_circle_fill(x, y, 16, C_RED) },
  "draw_box" => ->(x, y) { target.draw_box(x, y, x + 31, y + 31, C_RED) },
  **%i[alpha add add2 sub sub2 none].to_h do |blend|
      ["blend: #{blend}", lambda { |x, y|
                            target.draw_ex(x, y, images[0], blend:)
                          }]
    end
}
frames.each { |name, draw| time("a frame of 1,000, #{name}", copy) { places.each { draw.call(*_1) } && target.update } }

backdrop = Image.new(640, 480, C_RED)
time("a frame of 8 opaque backdrops", copy) { 8.times { target.draw(0, 0, backdrop) } && target.update }
time("a frame of one backdrop, doubled", copy) { target.draw_scale(0, 0, backdrop, 2, 2).update }
time("a frame of one backdrop, turned", copy) { target.draw_rot(0, 0, backdrop, 10).update }
time("a frame of an Image that was edited", copy) { target.draw(0, 0, canvas.line(0, 0, 99, 99, C_RED)).update }
time("to_image, 640x480", copy) { target.to_image.dispose }

count = 100_000
shuffled = Array.new(count) { random.rand(1e6) }
sort = ->(zs) { -> { zs.each { target.draw(-9, -9, dot, _1) } && target.update } }
{ "falling" => shuffled.sort.reverse, "two values" => shuffled.map { _1 % 2 },
  "sawtooth" => Array.new(count) { _1 % 1000 },
  "organ pipe" => Array.new(count) { (_1 - (count / 2)).abs } }.each do |order, zs|
  time("100,000 draws sorted by z, #{order}", ["random z", sort[shuffled]], &sort[zs])
end
