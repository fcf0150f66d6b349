# frozen_string_literal: true

RSpec.describe RenderTarget do
  it "hides what is below a backdrop only if that is opaque and covers everything" do
    shown = [[4, 255, 255], [3, 255, 255], [4, 0, 255], [4, 255, 0]].map do |width, pixel_alpha, alpha|
      backdrop = Image.new(width, 9, C_BLUE).line(3, 0, 3, 0, [pixel_alpha, 0, 0, 255])
      picture = render(4, 2) do |target|
        target.draw_pixel(3, 0, C_RED).draw_alpha(0, 0, backdrop, alpha).draw_pixel(0, 0, C_GREEN)
      end
      [picture[0, 0], picture[3, 0]]
    end
    expect(shown).to eq [[C_GREEN, C_BLUE], *[[C_GREEN, C_RED]] * 3]
  end

  let(:image) { speckled(4, 4) }
  let(:target) { described_class.new(8, 8, Pictures::BACKGROUND) }

  describe "order" do
    it "is that of a stable sort on z" do
      random = Random.new(1)
      [2, 7, 9, 100, 777].product([1, 5, 1000]) do |count, spread|
        draws = Array.new(count) { |i| [random.rand(6), random.rand(-spread..spread), [i % 256, i / 256, 1]] }
        expected = Image.new(8, 1, Pictures::BACKGROUND)
        draws.sort_by.with_index { |(_, z), i| [z, i] }.each { |x, _, color| expected.line(x, 0, x + 2, 0, color) }
        actual = render(8, 1) { |it| draws.each { |x, z, color| it.draw_line(x, 0, x + 2, 0, color, z) } }
        expect(actual).to look_like(expected)
      end
    end

    it "puts NaN in front, and honours the z of draw_pixel" do
      target.draw_pixel(0, 0, C_RED, Float::NAN).draw_pixel(0, 0, C_BLUE, Float::INFINITY)
      target.draw_pixel(1, 0, C_RED, 2).draw_pixel(1, 0, C_BLUE, 1)
      expect(pixels(target.to_image)[0][0, 2]).to eq [C_RED, C_RED]
    end
  end

  describe "plain draws" do
    it "equal copy_rect at every width, place and target size" do
      random = Random.new(2)
      images = (1..35).map { speckled(_1, 1 + (_1 % 7), seed: _1) }
      [[1, 1], [3, 40], [7, 9], [17, 5], [70, 33]].each do |width, height|
        draws = Array.new(80) { [random.rand(-9..width), random.rand(-4..height), images.sample(random:)] }
        expected = draws.reduce(Image.new(width, height, Pictures::BACKGROUND)) { |all, draw| all.copy_rect(*draw) }
        expect(render(width, height) { |it| draws.each { it.draw(*_1) } }).to look_like(expected)
      end
    end

    it "allocate no Ruby object", :untyped do
      count = lambda do |receiver, picture|
        before = GC.stat(:total_allocated_objects)
        1000.times { receiver.draw(_1, 2.5, picture, 3) }
        GC.stat(:total_allocated_objects) - before
      end
      expect(Array.new(2) { count.call(target, image) }.last).to eq 0
    end

    it "take a handful of draw calls for many images in any order" do
      random = Random.new(3)
      images = Array.new(64) { speckled(32, 32, seed: _1) }
      render(64, 64) { |it| 10_000.times { it.draw(random.rand(32), 9, images.sample(random:), random.rand) } }
      expect(DXRubyRS.stats).to include(draw_calls: 1, quads: 10_000)
    end

    it "draw nothing for an empty slice" do
      empty = image.slice(0, 0, 0, 2)
      expect(sketch(render(2, 1) { _1.draw(0, 0, empty).draw_rot(0, 0, empty, 9) })).to eq [".."]
    end
  end

  describe "sources" do
    it "survive GC.stress and compaction while only a reservation holds them", :untyped do
      with_gc_stress do
        target.draw(0, 0, Image.new(2, 2, C_RED)).draw_ex(2, 0, described_class.new(2, 2, C_GREEN), angle: 90)
        target.draw_tile(4, 0, [[1]], [[Image.new(2, 2)], [Image.new(2, 2, C_BLUE)]], 0, 0, 1, 1)
      end
      GC.start
      GC.compact
      Array.new(100) { Image.new(2, 2, C_WHITE) }
      expect(pixels(target.to_image)[0].values_at(0, 2, 4)).to eq [C_RED, C_GREEN, C_BLUE]
    end

    [4, 600].each do |side|
      it "show each state of a #{side}-pixel Image changed between updates, with no read-back between" do
        source = Image.new(side, side)
        targets = [C_RED, C_GREEN, C_BLUE].map do |color|
          source[1, 1] = color
          described_class.new(2, 2).draw(0, 0, source).update
        end
        expect(targets.map { _1.to_image[1, 1] }).to eq [C_RED, C_GREEN, C_BLUE]
      end
    end

    it "keep their pictures apart while many come and go" do
      colors = Array.new(120) { [255, _1, 255 - _1, 7] }
      targets = colors.each_slice(40).map do |some|
        images = some.map { Image.new(400, 400, _1) }
        described_class.new(40, 1).tap { |it| images.each_with_index { |one, x| it.draw(x, 0, one) } }.update
                       .tap { images.each(&:dispose) }
      end
      expect(targets.flat_map { pixels(_1.to_image)[0] }).to eq colors
    end

    it "filter an edited border as a fresh copy would" do
      enlarged = ->(source) { render { _1.draw_scale(0, 0, source, 4, 4, 0, 0) } }
      enlarged.call(image)
      image[0, 0] = image[3, 3] = C_WHITE
      expect(enlarged.call(image)).to look_like(enlarged.call(image.dup), tolerance: 1)
    end

    it "stop being copied as opaque once they are not" do
      layer = described_class.new(2, 1, C_RED).draw_ex(1, 0, Image.new(1, 1), blend: :none)
      target.draw(0, 0, image).update
      image[1, 0] = C_DEFAULT
      expect([layer, image].map { |source| sketch(render(2, 1) { _1.draw(0, 0, source) }) }).to all eq ["#."]
    end

    it "may be the target itself, which reads its previous picture" do
      target.draw(0, 0, image).update
      expect(target.draw(3, 2, target).to_image).to look_like(render(8, 8) { _1.draw(3, 2, image) })
    end

    it "may be wider than 8192" do
      wide = Image.create_from_array(12_800, 1, ([0] * 4 * 12_799) + C_RED)
      expect(target.draw(-12_799, 0, wide).to_image[0, 0]).to eq C_RED
    end
  end

  describe "shapes" do
    it "fill the pixels whose centres are within the radius of a pixel corner" do
      [0, 1, 2, 5, 11].product([[:draw_circle, 1], [:draw_circle_fill, 99]]) do |radius, (method, thickness)|
        expected = Array.new(14) do |y|
          Array.new(16) { |x| Math.hypot(x - 6.5, y - 5.5).between?(radius - thickness, radius) ? "#" : "." }.join
        end
        expect(sketch(render(16, 14) { _1.public_send(method, 7, 6, radius, C_RED) })).to eq expected
      end
    end

    it "give a line one pixel for each step of its longer axis, next to the true segment" do
      random = Random.new(4)
      100.times do
        x1, y1, x2, y2 = Array.new(4) { random.rand(1..21) }
        rows = sketch(render(24, 24) { _1.draw_line(x1, y1, x2, y2, C_RED) }).map(&:chars)
        inked = ((x2 - x1).abs >= (y2 - y1).abs ? rows.transpose : rows).map { _1.count("#") }
        expect(inked - [0]).to eq [1] * ([(x2 - x1).abs, (y2 - y1).abs].max + 1)
      end
    end

    it "are clipped at once, however large" do
      far = (2**31) - 1
      diagonal = render(3, 3) { _1.draw_line(-far, -far, far, far, C_RED).draw_box(-far, -far, far, far, C_RED) }
      half = render(3, 2) { _1.draw_circle_fill(1 - far, 0, far, C_RED) }
      expect([sketch(diagonal), sketch(half)]).to eq [%w[#.. .#. ..#], %w[#.. #..]]
    end
  end

  describe "draw_tile" do
    let(:tiles) { [Image.new(2, 2, C_RED), Image.new(1, 1, C_BLUE)] }

    it "leaves an empty row empty" do
      picture = render(2, 6) { _1.draw_tile(0, 0, [[0], [], [0]], tiles, 0, 0, 1, 3) }
      expect(sketch(picture)).to eq %w[## ## .. .. ## ##]
    end

    it "clamps a tile that is smaller than the first" do
      expect(render(2, 2) { _1.draw_tile(0, 0, [[1]], tiles, 0, 0, 1, 1) }).to look_like(Image.new(2, 2, C_BLUE))
    end

    it "reads only what is visible of huge counts, and draws nothing without images" do
      target.draw_tile(0, 0, [[0]], [], nil, nil, nil, nil).draw_tile(-10**9, 0, [[0]], tiles, 0, 0, 10**9, 10**9)
      expect(target.to_image).to look_like(Image.new(8, 8, C_RED))
    end

    it "names a bad cell, drops the queue and carries on" do
      target.draw(4, 4, image).draw_tile(0, 0, [[0, -1]], tiles, 0, 0, 2, 1)
      expect { target.update }.to raise_error(DXRubyError, /map\[0\]\[1\] is -1/)
      expect(target.draw(0, 0, image).to_image).to look_like(render(8, 8) { _1.draw(0, 0, image) })
    end

    it "lets a cell's to_int draw, discard and collect", :untyped do
      it = target
      cell = Object.new
      cell.define_singleton_method(:to_int) { it.discard.draw_pixel(7, 7, C_GREEN).then { GC.start || 0 } }
      expect(target.draw_tile(0, 0, [[cell]], tiles, 0, 0, 1, 1).to_image[7, 7]).to eq C_GREEN
    end

    it "refuses a list that contains itself" do
      expect { target.draw_tile(0, 0, [[0]], tiles << tiles, 0, 0, 1, 1) }.to raise_error(ArgumentError, /itself/)
    end
  end

  it "takes both spellings of draw_morph's grid, however fine" do
    morph = ->(options) { render { _1.draw_morph(5, 0, 11, 1, 16, 16, 0, 14, image, options) } }
    expect(morph.call(divide_x: 300, divide_y: 300)).to look_like(morph.call(dividex: 300, dividey: 300))
    expect(morph.call(divide_x: 300, divide_y: 300)).not_to look_like(morph.call({}), tolerance: 9)
  end

  it "copies its picture, settings and queue with dup" do
    target.draw(0, 0, image).update.ox = -4
    plain = target.dup
    queued = target.draw(0, 0, image).dup
    target.dispose
    expect([plain.to_image[0, 0], plain.ox, queued.to_image[4, 0]]).to eq [image[0, 0], -4, image[0, 0]]
  end

  describe "bad input" do
    it "is named" do
      expect { target.draw(0, "1", image) }.to raise_error(TypeError, "y must be a number, not String")
      expect { target.draw(Float::NAN, 0, image) }.to raise_error(RangeError, /\Ax is out of range/)
      expect { target.draw_ex(0, 0, image, angle: :a) }.to raise_error(TypeError, /\Aangle must be/)
      expect { target.min_filter = 1.0 }.to raise_error(TypeError, /filter/)
      expect { described_class.new(32_768, 1) }.to raise_error(DXRubyError, /1 to 32767, not 32768 x 1/)
      expect { target.draw_morph(*[0] * 8, image, dividex: 10**9) }.to raise_error(DXRubyError, /dividex/)
    end

    it "draws nothing where the original raises nothing" do
      [Float::NAN, Float::INFINITY, -1e30].each { target.draw_ex(_1, 0, image).draw_morph(*[_1] * 8, image) }
      [Float::NAN, Float::INFINITY].each { target.draw_rot(0, 0, image, _1).draw_scale(0, 0, image, _1, 1) }
      expect(sketch(target.to_image).join).not_to include "#"
    end

    it "includes a disposed target, whatever it had drawn" do
      target.draw(0, 0, image).dispose
      [[:draw, 0, 0, image], [:clear], [:resize, 1, 1], [:dup], [:regenerate_proc]].each do |call|
        expect { target.public_send(*call) }.to raise_error(DXRubyError, /disposed/)
      end
    end

    it "includes an argument that disposes the image", :untyped do
      picture = image
      sneaky = Object.new.tap { |it| it.define_singleton_method(:to_int) { picture.dispose && 0 } }
      expect { target.draw(sneaky, 0, image) }.to raise_error(DXRubyError, /disposed/)
    end
  end
end
