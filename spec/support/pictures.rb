# frozen_string_literal: true

require "fileutils"

# Making and inspecting pictures.
module Pictures
  BACKGROUND = [255, 30, 60, 90].freeze

  def render(width = 16, height = 16, bgcolor = BACKGROUND)
    RenderTarget.new(width, height, bgcolor).tap { yield _1 }.to_image
  end

  def pixels(image) = Array.new(image.height) { |y| Array.new(image.width) { |x| image[x, y] } }

  # One String for each row, with # where the pixel is not the background.
  def sketch(image, background = BACKGROUND) = pixels(image).map { |row| row.map { _1 == background ? "." : "#" }.join }

  # Opaque, and different in every pixel.
  def speckled(width, height, seed: 0)
    random = Random.new(seed)
    Image.create_from_array(width, height, Array.new(width * height) { [255, *random.bytes(3).bytes] }.flatten)
  end

  def with_gc_stress
    GC.stress = true
    yield
  ensure
    GC.stress = false
  end
end

# Dividing by a small alpha magnifies a rounding, so `premultiplied` compares colours as a target holds them.
RSpec::Matchers.define :look_like do |expected, tolerance: 0, outliers: 0, premultiplied: false|
  match do |actual|
    next false unless [actual.width, actual.height] == [expected.width, expected.height]

    first, second = [actual, expected].map { _1.to_rgba.unpack("N*") }
    channels = lambda do |pixel|
      *rgb, alpha = [pixel].pack("N").bytes
      [alpha, *rgb.map { premultiplied ? (_1 * alpha / 255.0).round : _1 }]
    end
    @wrong = first.each_index.reject do |i|
      first[i] == second[i] || channels[first[i]].zip(channels[second[i]]).all? { |a, b| (a - b).abs <= tolerance }
    end
    @wrong.size <= outliers
  end

  failure_message do |actual|
    stem = File.expand_path("../../tmp/mismatch/#{RSpec.current_example.id.gsub(/\W+/, "_")}", __dir__)
    FileUtils.mkdir_p(File.dirname(stem))
    { actual:, expected: }.each { |name, image| image.save("#{stem}#{name}.png") }
    y, x = @wrong&.first&.divmod(actual.width)
    where = x ? "#{@wrong.size} pixels differ; (#{x}, #{y}) is #{actual[x, y]}, not #{expected[x, y]}" : "sizes differ"
    "#{where}; see #{stem}*.png"
  end
end
