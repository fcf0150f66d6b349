# frozen_string_literal: true

random = Random.new(1)
noise = Image.create_from_array(640, 480, random.bytes(640 * 480 * 4).bytes)
picture = Image.new(640, 480, C_BLUE)
200.times { picture.circle_fill(random.rand(640), random.rand(480), random.rand(60), random.bytes(3).bytes) }
canvas = picture.dup
copy = ["copy", -> { canvas.copy_rect(0, 0, noise) }]

time_call "Image#[]=", canvas, "[]=(xs[i], ys[i], things[i])", [C_RED], original: 700
time_call "Image#[]", canvas, "[](xs[i], ys[i])"
time_call "Image#line", canvas, "line(xs[i], ys[i], 320, 240, things[i])", [C_RED]
time_call "Image#circle_fill, radius 16", canvas, "circle_fill(xs[i], ys[i], 16, things[i])", [C_RED]
time_call "Image.perlin_noise", Image, "perlin_noise(xs[i] * 0.1, ys[i] * 0.1, 0.5)"
time("Image#draw, 640x480 translucent", copy, original: 1.3e6) { canvas.draw(0, 0, noise) }
time("Image#change_hls, 640x480", copy, original: 3.6e6) { noise.change_hls(40, 5, -5).dispose }
time("Image#flush, 640x480", copy) { noise.flush(C_RED).dispose }
time("Image#set_color_key, 640x480", copy) { canvas.set_color_key(C_RED) }
time("Image#fill, 640x480", copy) { canvas.fill(C_RED) }
time("Image#triangle_fill, 640x480", copy) { canvas.triangle_fill(0, 0, 639, 100, 200, 479, C_RED) }
time("Image#effect_image_font, 640x480 with edge", copy) { picture.effect_image_font(edge: true).dispose }
time("Image.new, 640x480", copy) { Image.new(640, 480).dispose }
%w[png jpg bmp].each do |format|
  picture.save("picture.#{format}")
  time("Image#save, 640x480 #{format}", copy) { picture.save("picture.#{format}") }
  time("Image.load, 640x480 #{format}", copy) { Image.load("picture.#{format}").dispose }
end
