# frozen_string_literal: true

RSpec.describe "Camera, clip and paint" do
  let(:photo) { speckled(6, 4) }

  describe "transform" do
    it "places a picture as draw_ex does" do
      random = Random.new(3)
      20.times do
        pose = { angle: random.rand(360.0), scale_x: random.rand(0.5..3.0), scale_y: random.rand(-3.0..3.0),
                 center_x: random.rand(6), center_y: random.rand(4) }
        expect(render(24, 24) { |it| it.transform(x: 9, y: 10, **pose) { it.draw(0, 0, photo) } })
          .to look_like(render(24, 24) { _1.draw_ex(9, 10, photo, pose) }, tolerance: 3, outliers: 2)
      end
    end

    it "covers every kind of draw" do
      draws = lambda do |it, x|
        it.draw(x, 0, photo).draw_box_fill(x, 5, x + 3, 7, C_RED).draw_line(x, 9, x + 9, 12, C_RED)
        it.draw_circle(x + 12, 12, 3, C_RED).draw_tile(x, 14, [[0]], [photo], 0, 0, 2, 1)
        it.draw_morph(x + 9, 0, x + 15, 1, x + 14, 6, x + 8, 5, photo).draw_many(photo, [x + 9, 20])
        it.draw_font(x, 18, "A", Font.new(12)).draw_ellipse(x + 9, 28, 3)
        Sprite.new(x + 16, 24, photo).tap { _1.target = it }.draw
      end
      moved = render(32, 32) { |it| it.transform(x: 7) { draws[it, 0] } }
      expect(moved).to look_like(render(32, 32) { draws[_1, 7] }, tolerance: 2)
    end

    it "nests, keeps fractions, and takes a pixel back" do
      image = render(8, 1) do |it|
        it.transform(x: 1, scale_x: 2) do
          it.transform(x: 0.5, scale_x: 2) do
            expect(it.to_local(6, 3)).to eq [1, 3]
            it.draw_ex(0.25, 0, Image.new(1, 1, C_RED), filter: TEXF_POINT)
          end
        end
      end
      expect(sketch(image)).to eq ["...####."]
    end

    it "is undone however its block is left" do
      target = RenderTarget.new(4, 4)
      expect { target.transform(x: 2) { raise "oops" } }.to raise_error("oops")
      catch(:out) { target.transform(x: 2) { target.clip(0, 0, 0, 0) { throw :out } } }
      target.transform(x: 2) { break }
      expect(target.draw_pixel(0, 0, C_RED).to_image[0, 0]).to eq C_RED
    end

    it "leaves no seam in a zoomed and turned map" do
      sheet = Image.new(16, 8, C_RED).box_fill(8, 0, 15, 7, C_GREEN).slice_tiles(2, 1)
      [[1.37, 0], [2.71, 13], [0.61, 45]].product([TEXF_POINT, TEXF_LINEAR]) do |(scale, angle), filter|
        image = render(40, 40) do |it|
          it.min_filter = it.mag_filter = filter
          it.transform(x: 0.3, y: 0.6, scale:, angle:) { it.draw_tile(-99, -99, [[0]], sheet, 0, 0, 30, 30) }
        end
        expect(pixels(image).flatten(1).uniq).to eq [C_RED]
      end
    end

    it "draws or refuses 10,000 levels, and then works as before" do
      target = RenderTarget.new(4, 4)
      dive = ->(depth) { depth.zero? ? target.draw_pixel(0, 0, C_RED) : target.transform(x: 1) { dive[depth - 1] } }
      begin
        dive[10_000]
      rescue SystemStackError
        target.discard
      end
      expect(sketch(target.draw_pixel(1, 0, C_RED).to_image, [0, 0, 0, 0]).first).to eq ".#.."
    end
  end

  describe "clip" do
    it "is in the target's pixels, nests by intersection, and stays with a draw through the z sort" do
      image = render(8, 1) do |it|
        it.transform(x: 50, scale: 9) do
          it.clip(1, 0, 5, 1) { it.clip(3, 0, 9, 1) { it.draw_rect(-99, 0, 200, 1, z: 1) } }
        end
        it.draw_pixel(0, 0, C_RED)
      end
      expect(sketch(image)).to eq ["#..###.."]
    end

    it "leaves what is inside as it would be without it" do
      (1..20).each do |seed|
        whole, clipped = [[0, 0, 99, 99], [2, 3, 5, 4]].map { RandomScene.new(seed).within(_1) }
        expect(clipped.slice(2, 3, 5, 4)).to look_like(whole.slice(2, 3, 5, 4), tolerance: 3, premultiplied: true)
      end
    end
  end

  describe "tint and flash" do
    let(:grey) { Image.new(1, 1, [200, 100, 50]) }

    it "multiply, and then mix towards a colour by its alpha" do
      expect(render(1, 1) { _1.draw_ex(0, 0, grey, tint: [255, 128, 0]) }[0, 0]).to eq [255, 200, 50, 0]
      flashed = render(1, 1) { _1.draw_ex(0, 0, grey, tint: "red", flash: [51, 0, 255, 255]) }
      expect(flashed[0, 0]).to eq [255, 160, 51, 51]
    end

    it "are kept by a Sprite, whatever methods its class has" do
      sprite = Class.new(Sprite) { def flash = :own }.new(0, 0, grey)
      sprite.tint = "red"
      sprite.flash = [51, 0, 255, 255]
      expect(render(1, 1) { (sprite.target = _1) && sprite.draw }[0, 0]).to eq [255, 160, 51, 51]
    end

    it "are given to each picture of draw_many" do
      image = render(2, 1) { _1.draw_many(Image.new(1, 1, C_WHITE), [0, 0, 1, 0], tint: ["red", C_BLUE]) }
      expect(pixels(image)).to eq [[C_RED, C_BLUE]]
    end
  end

  it "paints over the last picture while auto_clear is off" do
    target = RenderTarget.new(4, 1, Pictures::BACKGROUND)
    target.auto_clear = false
    3.times { target.draw_pixel(_1, 0, C_RED).update }
    expect(sketch(target.to_image)).to eq ["###."]
    target.auto_clear = true
    expect(sketch(target.draw_pixel(3, 0, C_RED).to_image)).to eq ["...#"]
  end
end
