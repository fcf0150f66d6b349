# frozen_string_literal: true

require "stringio"

# Each job is timed beside a copy of its pixels, and then beside every peer that is installed.
peers = %w[vips rmagick cairo].select do |library|
  require library
rescue LoadError
  false
end
Vips.cache_set_max(0) if peers.include?("vips")

# Smooth at a distance and grainy close up, as a photograph is.
random = Random.new(1)
grain = ->(width, height) { Image.from_rgba(width, height, random.bytes(width * height * 4)) }
photograph = lambda do |width, height|
  picture = Image.new(width, height, C_BLACK).draw(0, 0, grain[16, 12].resize(width, height))
  [[20, 70], [3, 14]].each do |size, alpha|
    layer = grain[width / size, height / size].resize(width, height)
    target = RenderTarget.new(width, height, C_BLACK)
    picture = target.draw(0, 0, picture).draw_alpha(0, 0, layer, alpha).to_image
  end
  picture
end
large = photograph[4000, 3000].encode(:jpeg, quality: 88)
small = photograph[1200, 630]
font = Font.new(40)
card = Image.new(1200, 630)
630.times { card.line(0, _1, 1199, _1, [30 + (_1 / 5), 30, 90]) }
words = %w[sphinx of black quartz judge my vow and pack the box with five dozen liquor jugs]
10.times { card.draw_font(60, 50 + (_1 * 52), Array.new(12) { words.sample(random:) }.join(" "), font) }
svg = %(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4" fill="teal"/></svg>)

canvas = small.dup
copy = { "copy" => -> { canvas.copy_rect(0, 0, small) } }
jobs = {
  "12-megapixel JPEG to a 600-pixel JPEG" => lambda do
    whole = Image.load_from_memory(large)
    whole.resize(600, 450).encode(:jpeg, quality: 85).tap { whole.dispose }
  end,
  "1200x630 photograph as JPEG" => -> { small.encode(:jpeg, quality: 85) },
  "1200x630 photograph as JPEG, quality 90" => -> { small.encode(:jpeg) },
  "1200x630 photograph as WebP" => -> { small.encode(:webp, quality: 80) },
  "1200x630 photograph as PNG" => -> { small.encode(:png) },
  "1200x630 card of text as PNG" => -> { card.encode(:png) },
  "1200x630 blurred by 8" => -> { small.blur(8).dispose },
  "1200x630 resized to 400x210" => -> { small.resize(400, 210).dispose },
  "SVG at 512x512" => -> { Image.load_svg_from_memory(svg, width: 512).dispose }
}

# Each peer's ways of doing the jobs, in their order.
ways = {}
if peers.include?("vips")
  photo, text = [small, card].map { Vips::Image.new_from_buffer(_1.encode(:png), "").copy_memory }
  ways["vips"] = [
    -> { Vips::Image.thumbnail_buffer(large, 600).jpegsave_buffer(Q: 85) }, -> { photo.jpegsave_buffer(Q: 85) },
    -> { photo.jpegsave_buffer(Q: 90) }, -> { photo.webpsave_buffer(Q: 80) }, -> { photo.pngsave_buffer },
    -> { text.pngsave_buffer }, -> { photo.gaussblur(8).copy_memory }, -> { photo.resize(1 / 3.0).copy_memory },
    -> { Vips::Image.svgload_buffer(svg, scale: 512 / 9.0).copy_memory }
  ]
end
if peers.include?("rmagick")
  ways["RMagick"] = [lambda do
    whole = Magick::Image.from_blob(large).first
    whole.resize(600, 450).to_blob { _1.quality = 85 }.tap { whole.destroy! }
  end]
end
if peers.include?("cairo")
  surfaces = [small, card].map { Cairo::ImageSurface.from_png(StringIO.new(_1.encode(:png))) }
  ways["cairo"] = ([nil] * 4) + surfaces.map { |surface| -> { StringIO.new.tap { surface.write_to_png(_1) }.string } }
end

with_size = ->(name, job) { job.call.then { _1.is_a?(String) ? "#{name} (#{_1.bytesize / 1000} kB)" : name } }
jobs.each_with_index do |(name, job), index|
  copy.merge(ways.transform_values { _1[index] }.compact).each do |peer, way|
    time(with_size[name, job], [with_size[peer, way], way], &job)
  end
end
