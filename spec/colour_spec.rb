# frozen_string_literal: true

RSpec.describe "Colour" do
  let(:veil) { Image.new(1, 1, [128, 255, 40, 0]) }

  def near(color, tolerance = 1) = match(color.map { be_within(tolerance).of(_1) })
  def pixel(bgcolor = Pictures::BACKGROUND, &) = render(1, 1, bgcolor, &)[0, 0]

  describe "on a see-through target" do
    it("comes back as it was drawn") { expect(pixel(nil) { _1.draw(0, 0, veil) }).to eq [128, 255, 40, 0] }
    it("comes back as its background") { expect(pixel([128, 255, 40, 0]) { nil }).to eq [128, 255, 40, 0] }

    it "is the same through any number of layers, however they are drawn" do
      ways = [->(on, it) { on.draw(0, 0, it) }, ->(on, it) { on.draw_scale(-1, -1, it, 3, 3, 0, 0) },
              ->(on, it) { on.draw_ex(0, 0, it, blend: :none) }, ->(on, it) { on.draw_ex(0, 0, it, blend: :add) }]
      layer = ways.reduce(veil) { |source, way| RenderTarget.new(1, 1).tap { way.call(_1, source) } }
      [{}, { alpha: 100 }, { blend: :add }, { blend: :screen }, { tint: C_YELLOW }, { flash: "#00f8" }].each do |look|
        expect(pixel { _1.draw_ex(0, 0, layer, look) }).to near(pixel { _1.draw_ex(0, 0, veil, look) }, 2)
      end
    end

    it "reaches an effect multiplied by alpha, as in DXRuby, while an Image's is plain" do
      opaque = shader("return float4(tex2D(Samp0, uv).rgb, 1);")
      expect(pixel { _1.draw_shader(0, 0, RenderTarget.new(1, 1).draw(0, 0, veil), opaque) }).to eq [255, 128, 20, 0]
      expect(pixel { _1.draw_shader(0, 0, veil, opaque) }).to eq [255, 255, 40, 0]
    end

    it "is kept by an effect that is drawn with blend: :none" do
      expect(shaded(shader("return tex2D(Samp0, uv);"), veil)[0, 0]).to near([128, 255, 40, 0])
    end
  end

  it "stays opaque and plain on the screen under blend: :none", :in_empty_folder do
    expect(output_of(<<~RUBY)).to eq "[255, 255, 40, 0]"
      Window.draw_ex(0, 0, Image.new(1, 1, [128, 255, 40, 0]), blend: :none).update
      Window.get_screen_shot("shot.png")
      p Image.load("shot.png")[0, 0]
    RUBY
  end

  describe "under a linear filter" do
    let(:keyed) { Image.new(4, 4, C_MAGENTA).box_fill(1, 1, 2, 2, C_GREEN).tap { _1.set_color_key(C_MAGENTA) } }

    it "has no fringe of a clear texel's colour" do
      %i[alpha add none screen].each do |blend|
        picture = render(24, 24, C_BLACK) { _1.draw_ex(10, 10, keyed, scale_x: 4, scale_y: 4, angle: 20, blend:) }
        expect(pixels(picture).flatten(1).flat_map { _1.values_at(1, 3) }.uniq).to eq [0]
      end
    end

    it "follows an edit to the image" do
      enlarged = -> { render(8, 8, C_BLACK) { _1.draw_scale(0, 0, keyed, 2, 2, 0, 0) }[3, 3] }
      expect { keyed.box_fill(1, 1, 2, 2, C_RED) }.to change(&enlarged).from(C_GREEN).to(C_RED)
    end

    it "is not weighted for add2, which adds the colour of a clear texel too" do
      picture = render(4, 4, C_BLACK) { _1.draw_ex(0, 0, keyed, scale_x: 9, center_x: 0, blend: :add2) }
      expect(picture[0, 0]).to eq C_MAGENTA
    end
  end

  [TEXF_POINT, TEXF_LINEAR].each do |filter|
    it "takes nothing from a tile's neighbours under filter #{filter}, however it is stretched" do
      tile = Image.new(12, 12, C_RED).box_fill(4, 4, 7, 7, C_BLUE).slice_tiles(3, 3)[4]
      picture = render(40, 40, C_BLUE) do |target|
        target.min_filter = target.mag_filter = filter
        target.draw_ex(18, 18, tile, scale_x: 7.3, scale_y: -6.1, angle: 33).draw_scale(1, 1, tile, 0.7, 0.7)
        target.draw_morph(0, 0.3, 39, 5, 30, 38, 2.5, 20, tile, dividex: 3)
      end
      expect(pixels(picture).flatten(1).uniq).to eq [C_BLUE]
    end
  end

  it "changes from one texel to the next at the right pixel, at any scale and far along an image" do
    [3, 400, 999, 10_000, 60_000].product([2, 4001]) do |scale, width|
      image = Image.new(width, 1, C_RED).tap { _1[width - 1, 0] = C_BLUE }
      row = render(200, 1) do |target|
        target.mag_filter = TEXF_POINT
        target.draw_scale(100 - (width - 1), 0, image, scale, 1, width - 1, 0)
      end
      expect([scale, width, pixels(row).first.index(C_BLUE)]).to eq [scale, width, 100]
    end
  end
end
