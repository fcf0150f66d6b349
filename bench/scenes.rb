# frozen_string_literal: true

# The whole frames that are timed. They are plain data, so that every contender draws the same picture.
module Scenes
  # Frames take turns among this many arrangements.
  VARIANTS = 4
  FONT = File.expand_path("../fonts/ume-pgo4.ttf", __dir__)
  PHOTOGRAPH = File.expand_path("../examples/lake.jpg", __dir__)

  Scene = Struct.new(:name, :kind, :goal, :total, :side, :images, :width, :height, :window, :sampling,
                     keyword_init: true) do
    def initialize(images: 1, width: 640, height: 480, sampling: :linear, **) = super

    def image_paths(folder) = Array.new(images) { File.join(folder, "#{kind}_#{side}_#{_1}.png") }

    # For each variant, one Array for each of `ranges`, holding `total` seeded numbers.
    def columns(*ranges)
      random = Random.new(total)
      Array.new(VARIANTS) { ranges.map { |range| Array.new(total) { random.rand(range) } } }
    end

    def xs = 0..(width - side)
    def ys = 0..(height - side)

    # x, y, image and z
    def sprites = columns(xs, ys, 0...images, images == 1 ? 0..0 : 0..9999)

    # x, y, degrees and scale
    def turned = columns(xs, ys, 0.0..360.0, 0.5..1.5)

    # Two corners and a colour; even ones are lines, odd ones filled boxes.
    def shapes
      columns(xs, ys, 1..side, 1..side, 0...16).map { |x, y, w, h, color| [x, y, sums(x, w), sums(y, h), color] }
    end

    # x, y, radius, degrees and colour, with fractions
    def smooth = columns(0.0..(width - side), 0.0..(height - side), 10.0..31.0, 0.0..72.0, 0...16)

    # The points of a star, from its centre.
    def star(radius, degrees)
      Array.new(10) { Complex.polar(_1.even? ? radius : radius * 0.4, (degrees + (_1 * 36)) * Math::PI / 180).rect }
    end

    # For each variant and star, its points and its colour.
    def stars
      smooth.map { |columns| columns.transpose.map { |x, y, *size, color| [moved(star(*size), x, y), color] } }
    end

    # For each variant and shape, the four points of a cubic curve, as eight numbers.
    def curves
      smooth.zip(columns(*[0.0..side] * 8)).map do |(xs, ys), offsets|
        offsets.transpose.zip(xs, ys).map { |own, x, y| moved(own.each_slice(2), x, y).flatten }
      end
    end

    def palette = Array.new(16) { [80 + (_1 * 11), 255 - (_1 * 13), 40 + (_1 * 53 % 200)] }

    # `total` layers of 128 x 128 cells, of which the upper ones are two thirds empty.
    def maps
      random = Random.new(total)
      Array.new(total) do |layer|
        Array.new(128) { Array.new(128) { random.rand(images) if layer.zero? || random.rand(3).zero? } }
      end
    end

    def each_line(frame)
      total.times { yield _1 / 40 * 256, _1 % 40 * 18, "Player #{_1} 得点 #{(frame * 7919) + (_1 * 31)} pts" }
    end

    def scroll(frame, layer) = (frame % VARIANTS * 7) + (layer * 5) + 3

    private

    def moved(points, dx, dy) = points.map { |x, y| [x + dx, y + dy] }
    def sums(first, second) = first.zip(second).map(&:sum)
  end

  ALL = [
    Scene.new(name: "10,000 32x32", kind: :sprites, goal: 1.5, total: 10_000, side: 32),
    Scene.new(name: "50,000 4x4", kind: :sprites, total: 50_000, side: 4),
    Scene.new(name: "50,000 4x4, draw_many", kind: :many, goal: 2, total: 50_000, side: 4),
    Scene.new(name: "10,000 32x32, mixed", kind: :sprites, goal: 1.3, total: 10_000, side: 32, images: 64),
    Scene.new(name: "50 32x32", kind: :sprites, total: 50, side: 32),
    Scene.new(name: "3,000 75x75, mixed, 1920x1080", kind: :sprites, total: 3000, side: 75, images: 20,
              width: 1920, height: 1080),
    Scene.new(name: "5,000 turned and scaled", kind: :turned, goal: 6, total: 5000, side: 32),
    Scene.new(name: "1,000 doubled, linear", kind: :doubled, goal: 8, total: 1000, side: 32),
    Scene.new(name: "1,000 doubled, point", kind: :doubled, goal: 5, total: 1000, side: 32, sampling: :point),
    *%i[linear point].map do |sampling|
      Scene.new(name: "480x270 to 1920x1080, #{sampling}", kind: :enlarged, goal: 4, total: 1, side: 480, sampling:,
                width: 1920, height: 1080)
    end,
    Scene.new(name: "1280x720 map, 3 layers", kind: :tiles, goal: 3, total: 3, side: 16, images: 64,
              width: 1280, height: 720),
    Scene.new(name: "200 lines of changing text", kind: :text, goal: 3, total: 200, side: 16, width: 1280, height: 720),
    Scene.new(name: "a window with 50 sprites", kind: :sprites, total: 50, side: 32, window: true),
    Scene.new(name: "a 1920x1080 window with 50 sprites", kind: :sprites, goal: 3, total: 50, side: 32, window: true,
              width: 1920, height: 1080),
    Scene.new(name: "10,000 lines and boxes", kind: :shapes, goal: 3, total: 10_000, side: 60),
    Scene.new(name: "chain of 50 targets", kind: :chain, goal: 3, total: 50, side: 16, width: 64, height: 64),
    *{ circles: ["translucent circles", 2], gradient_boxes: ["rounded boxes with gradients", 2],
       stars: ["translucent stars", 1], kept_stars: ["stars from one Path", 2],
       whole_stars: ["stars from one Path, at whole pixels", 2],
       curves: ["stroked curves", 1] }.map do |kind, (name, goal)|
      Scene.new(name: "2,000 #{name}", kind:, goal:, total: 2000, side: 60, width: 1280, height: 720)
    end
  ].freeze

  def self.write_images(scene, folder)
    scene.image_paths(folder).each_with_index do |path, index|
      image_for(scene, [255 - (index * 3), 60 + (index * 37 % 190), 40 + (index * 91 % 210)]).save(path)
    end
  end

  # Opaque pictures for maps and enlargements, and discs of alpha 128 for the rest.
  def self.image_for(scene, color)
    side = scene.side
    radius = side / 2
    case scene.kind
    when :tiles then Image.new(side, side, color).circle_fill(radius, radius, radius, color.reverse)
    when :enlarged then Image.load(PHOTOGRAPH).resize(side, side * scene.height / scene.width)
    else Image.new(side, side).circle_fill(radius, radius, radius, [128, *color])
    end
  end
end
