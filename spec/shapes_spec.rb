# frozen_string_literal: true

RSpec.describe "Smooth shapes" do
  let(:gradient) { DXRubyRS::Gradient }
  let(:star) { "M8 1 L12 15 L1 6 L15 6 L4 15 Z" }

  def on_clear(width = 16, height = 16, &) = render(width, height, [0, 0, 0, 0], &)
  def alphas(image) = image.to_rgba.bytes.each_slice(4).map(&:last)
  def area(image) = alphas(image).sum / 255.0

  describe "coverage" do
    it "keeps the fractions of a box" do
      expect(alphas(on_clear(4, 1) { _1.draw_rect(0.5, 0, 1.75, 1) })).to eq [128, 255, 64, 0]
      expect(alphas(on_clear(3, 1) { _1.draw_rect(1.25, 0, 0.25, 1) })).to eq [0, 64, 0]
    end

    it "has the true area at every size" do
      [0.3, 1, 1.6, 7.2, 90].each do |radius|
        circle = on_clear(200, 200) { _1.draw_ellipse(100.3, 99.9, radius) }
        ring = on_clear(200, 200) { _1.draw_ellipse(100.3, 99.9, radius + 2, stroke: "red", width: 0.5) }
        expect(area(circle)).to be_within(0.4 + (radius * 0.01)).of(Math::PI * radius * radius)
        expect(area(ring)).to be_within(3).percent_of(Math::PI * (radius + 2))
      end
    end

    it "takes a negative side as running the other way, and draws nothing without an area" do
      backwards = render { _1.draw_rect(10, 12, -6, -8, radius: 2) }
      expect(backwards).to look_like(render { _1.draw_rect(4, 4, 6, 8, radius: 2) })
      expect(area(on_clear { _1.draw_rect(2, 2, 0, 9, stroke: "red").draw_ellipse(8, 8, -3).draw_polygon([]) })).to eq 0
    end

    it "fills by either rule" do
      middles = %i[nonzero evenodd].map { |rule| on_clear { _1.draw_path(star, rule:) }[8, 8].first }
      expect(middles).to eq [255, 0]
    end

    it "does not darken a translucent stroke where it overlaps itself" do
      image = on_clear { _1.draw_polyline([[0, 8], [16, 8], [8, 0], [8, 16]], stroke: [100, 0, 0, 0], width: 4) }
      expect(alphas(image).max).to eq 100
    end

    it "gives a line of no length its round caps" do
      image = on_clear { _1.draw_polyline([[8, 8], [8, 8]], width: 10, cap: :round) }
      expect(area(image)).to be_within(2).of(Math::PI * 25)
    end

    it "leaves no hole in a box or an ellipse whose stroke is wider than it is" do
      image = on_clear(40, 20) do |it|
        it.draw_ellipse(10, 10, 2, 2.1, stroke: "red", width: 14)
        it.transform(angle: 1) { it.draw_rect(28, 8, 4, 4, radius: 1, stroke: "red", width: 14) }
      end
      expect(alphas(image.slice(6, 6, 8, 8)) + alphas(image.slice(26, 6, 8, 8))).to all eq 255
    end

    it "draws a stroke with no miter limit" do
      expect(area(on_clear { _1.draw_path(star, stroke: "red", miter_limit: Float::INFINITY) })).to be > 50
    end

    it "draws the view of a path that runs far beyond it as that of a short one" do
      random = Random.new(2)
      wave = Array.new(3000) { [(_1 * 5) - 7000, random.rand(-9.0..25.0)] }
      [{ stroke: "red", width: 3 }, { fill: "red" }].each do |look|
        long, short = [wave, wave[1390, 30]].map { [[_1.first[0], 99], *_1, [_1.last[0], 99]] }
        expect(render { _1.draw_polygon(long, **look) })
          .to look_like(render { _1.draw_polygon(short, **look) }, tolerance: 2)
      end
    end

    it "keeps the amount of a thin or doubled shape under a wide blur" do
      [["M80 80h40v40h-40z M82 82h36v36h-36z", { rule: :evenodd }], ["M70 99h60h-60", { stroke: "red", width: 4 }]]
        .each do |data, look|
        sharp, soft = [0, 16].map { |blur| area(on_clear(200, 200) { _1.draw_path(data, blur:, **look) }) }
        expect(soft).to be_within(6).percent_of(sharp)
      end
    end

    it "blurs as a Gaussian does" do
      [0.8, 3, 11.5].each do |blur|
        edge = alphas(on_clear(100, 1) { _1.draw_rect(50, -500, 900, 1000, blur:) })
        edge.each_with_index do |alpha, x|
          expect(alpha).to be_within(3).of(127.5 * (1 + Math.erf((x - 49.5) / (blur * Math.sqrt(2)))))
        end
      end
    end

    it "casts a shadow from a shape that is out of view, and scales it with the camera" do
      zoomed = on_clear { |it| it.transform(scale: 2) { it.draw_ellipse(-4, 4, 3, blur: 2) } }
      expect(zoomed).to look_like(on_clear { _1.draw_ellipse(-8, 8, 6, blur: 4) }, tolerance: 1)
      expect(area(zoomed)).to be > 2
    end
  end

  describe "paints" do
    it "fills in black, or strokes a polyline, when it is given none" do
      expect(render { _1.draw_rect(0, 0, 9, 9) }[4, 4]).to eq C_BLACK
      expect(render { _1.draw_polyline([[0, 4.5], [9, 4.5], [9, 14]]) }.then { [_1[4, 4], _1[7, 7]] })
        .to eq [C_BLACK, Pictures::BACKGROUND]
      expect(area(on_clear { _1.draw_rect(0, 0, 9, 9, fill: "none") })).to eq 0
    end

    it "lays the stroke over the fill, and fills nothing for a stroke alone" do
      both = render { _1.draw_rect(2, 2, 12, 12, fill: "lime", stroke: C_RED, width: 2) }
      expect([both[2, 8], both[8, 8]]).to eq [C_RED, C_GREEN]
      expect(render { _1.draw_rect(2, 2, 12, 12, stroke: C_RED) }[8, 8]).to eq Pictures::BACKGROUND
    end

    it "clamps alpha and channels" do
      ways = [{ alpha: 300 }, { alpha: -5 }, { fill: [300, -9, 256] }]
      colors = ways.map { |more| on_clear { _1.draw_rect(0, 0, 9, 9, **more) }[1, 1] }
      expect(colors).to eq [C_BLACK, [0, 0, 0, 0], C_MAGENTA]
    end

    it "spreads an Array's colours evenly, and has a hard edge between stops at one place" do
      even = render(5, 1) { _1.draw_rect(0, 0, 5, 1, fill: gradient.linear(0.5, 0, 4.5, 0, %w[red lime blue])) }
      expect([even[0, 0], even[2, 0], even[4, 0]]).to eq [C_RED, C_GREEN, C_BLUE]
      hard = gradient.linear(0, 0, 4, 0, { 1 => "blue", 0.5 => "red", 1/2r => "blue", 0 => "red" })
      expect(pixels(render(4, 1) { _1.draw_rect(0, 0, 4, 1, fill: hard) })).to eq [[C_RED, C_RED, C_BLUE, C_BLUE]]
    end

    it "has its last colour where a gradient has no length" do
      flat = [gradient.linear(3, 3, 3, 3, %w[red blue]), gradient.radial(3, 3, 0, %w[red blue])]
      expect(flat.map { |fill| render { _1.draw_rect(0, 0, 9, 9, fill:) }[1, 1] }).to all eq C_BLUE
    end

    it "stretches a picture over the bounds, as it is at the update" do
      photo = speckled(8, 8)
      image = render do |it|
        it.draw_path("M0 0h8v8h-8z", x: 4, y: 4, fill: photo)
        photo[0, 0] = C_RED
      end
      expect(image.slice(4, 4, 8, 8)).to look_like(photo, tolerance: 1)
    end

    it "stretches a picture across the width of a level line" do
      photo = speckled(8, 4)
      line = render(8, 4) { _1.draw_polyline([[0, 2], [8, 2]], stroke: photo, width: 4) }
      expect(line).to look_like(photo, tolerance: 1)
    end

    it "takes a tile or a target as a picture" do
      tile = speckled(8, 8).slice_tiles(2, 2).last
      target = RenderTarget.new(4, 4).draw(0, 0, tile)
      images = [tile, target].map { |fill| render(4, 4) { _1.draw_rect(0, 0, 4, 4, fill:) } }
      expect(images).to all look_like(tile, tolerance: 1)
    end

    it "shrinks a picture without moiré" do
      stripes = Image.new(200, 200, C_BLACK)
      0.step(199, 2) { stripes.line(_1, 0, _1, 199, C_WHITE) }
      greys = pixels(render(23, 23) { _1.draw_rect(0, 0, 23, 23, fill: stripes) })[11].map(&:last)
      expect(greys).to all be_within(16).of(128)
    end

    %i[alpha add add2 sub sub2 multiply screen none].each do |blend|
      it "blends #{blend} as a picture does, and by halves in a half-covered pixel" do
        color = [180, 200, 120, 40]
        ground = [200, 60, 90, 160]
        as_picture = render(1, 1, ground) { _1.draw_ex(0, 0, Image.new(1, 1, color), blend:) }[0, 0]
        weighted = ->((alpha, *rgb)) { [alpha, *rgb.map { _1 * alpha / 255.0 }] }
        halfway = weighted[as_picture].zip(weighted[ground]).map { _1.sum / 2.0 }
        [color, gradient.linear(0, 0, 1, 0, [color]), Image.new(2, 2, color)].each do |fill|
          whole, half = pixels(render(2, 1, ground) { _1.draw_rect(0, 0, 1.5, 1, fill:, blend:) }).first.map(&weighted)
          expect(whole).to match(weighted[as_picture].map { be_within(2).of(_1) })
          expect(half).to match(halfway.map { be_within(3).of(_1) })
        end
      end
    end
  end

  describe "as reservations" do
    it "go by z among other draws, return the receiver, and follow the origin" do
      image = render do |it|
        it.ox = 100
        expect(it.draw_rect(100, 0, 8, 8, fill: C_RED, z: 2)).to be it
        it.draw(100, 0, Image.new(12, 12, C_GREEN), 1).draw_ellipse(100, 0, 99, fill: C_BLUE)
      end
      expect([image[4, 4], image[10, 10], image[14, 14]]).to eq [C_RED, C_GREEN, C_BLUE]
    end

    it "are dropped by discard" do
      image = render do |it|
        it.draw_path(star, fill: C_RED).decide
        it.draw_rect(0, 0, 16, 16, fill: gradient.radial(0, 0, 9, %w[red blue])).discard
      end
      expect(image).to look_like(render { _1.draw_path(star, fill: C_RED) })
    end

    it "draw a kept Path the same each time, wherever and however it is drawn" do
      path = DXRubyRS::Path.new(star)
      ways = [{ x: 0 }, { x: 3, y: -5 }, { x: -6.5, y: 2.25 }, { stroke: "red", width: 2 }, { rule: :evenodd }] * 2
      ways.product([1, 3]) do |keywords, scale|
        kept, fresh = [path, star].map do |data|
          render { |it| it.clip(1, 2, 12, 12) { it.transform(scale:) { it.draw_path(data, **keywords) } } }
        end
        expect(kept).to look_like(fresh, tolerance: 1)
      end
    end

    it "keep a Path as it was at the call" do
      path = DXRubyRS::Path.new("M0 0H8V8")
      image = render { |it| it.draw_path(path).then { path.line_to(0, 16) } }
      expect(image).to look_like(render { _1.draw_path("M0 0H8V8") })
      expect(render { _1.draw_path(path) }).to look_like(render { _1.draw_path("M0 0H8V8L0 16") })
    end

    it "share one draw call with sprites", :gpu do
      sprite = Image.new(4, 4, C_RED)
      fill = gradient.radial(0, 0, 9, %w[red tan])
      render(64, 64) { |it| 20.times { it.draw(_1, _1, sprite).draw_ellipse(_1, 9, 5).draw_path(star, fill:) } }
      expect(DXRubyRS.stats[:draw_calls]).to eq 1
    end
  end

  describe "bad input" do
    let(:target) { RenderTarget.new(32, 32) }

    {
      { colour: "red" } => /unknown keyword: :colour/, { fill: "rde" } => /fill is not a CSS colour.*"rde"/,
      { stroke: [1, 2] } => /stroke must be/, { fill: 5 } => /fill must be/, { cap: :flat } => /cap must be.*:butt/,
      { join: "round" } => /join must be/, { rule: :odd } => /rule must be/, { blend: :darken } => /blend must be/,
      { dash: [4, -1] } => /dash must/, { dash: [Float::NAN] } => /dash must/,
      { dash_offset: Float::INFINITY, dash: [1] } => /finite/
    }.each do |keywords, message|
      it "refuses #{keywords}" do
        expect { target.draw_rect(0, 0, 9, 9, **keywords) }.to raise_error(ArgumentError, message)
      end
    end

    it "names the point that is none" do
      expect { target.draw_polygon([[0, 0], [1, 2, 3]]) }.to raise_error(ArgumentError, /points\[1\]/)
    end

    it "refuses bad stops" do
      [[], ["red"] * 257, { 1.5 => "red" }, { Float::NAN => "red" }, ["nocolour"]].each do |stops|
        expect { gradient.linear(0, 0, 1, 1, stops) }.to raise_error(ArgumentError)
      end
    end

    it "skips whatever is not finite" do
      image = on_clear do |it|
        [Float::NAN, Float::INFINITY, -Float::INFINITY].each do |bad|
          it.draw_rect(bad, 0, 9, 9).draw_rect(0, 0, 9, bad).draw_ellipse(4, bad, 9).draw_ellipse(4, 4, bad, 3)
          it.draw_polygon([[0, 0], [9, 0], [bad, 9]]).draw_path(star, x: bad).draw_path(star, stroke: "red", width: bad)
          it.transform(scale: bad) { it.draw_rect(0, 0, 9, 9).draw_path(star, blur: 2) }
        end
        it.draw_path(star, blur: Float::NAN).draw_rect(0, 0, 9, 9, radius: Float::NAN)
        it.transform(scale: 0) { it.draw_rect(0, 0, 9, 9).draw_path(star, stroke: "red") }
      end
      expect(area(image)).to eq 0
    end

    it "draws the part of an enormous shape that is in view" do
      lower_half = [->(it) { it.draw_rect(-1e300, 8, 2e300, 1e300) }, ->(it) { it.draw_ellipse(8, 1e9 + 8, 1e9) },
                    ->(it) { it.draw_polygon([[-1e12, 8], [1e12, 8], [0, 1e12]]) },
                    ->(it) { it.draw_polyline([[-1e9, 1008], [1e9, 1008]], width: 2000) }]
      lower_half.each { expect(on_clear(&_1)).to look_like(on_clear { |it| it.draw_rect(0, 8, 16, 8) }, tolerance: 14) }
    end

    it "dashes an outline of any size" do
      rings = [1e-7, 1, 1e11].map do |unit|
        look = { stroke: "red", width: 2 * unit, dash: [3 * unit] }
        render { |it| it.transform(scale: 1 / unit) { it.draw_ellipse(*[8, 8, 6, 4].map { _1 * unit }, **look) } }
      end
      expect(rings).to all look_like(rings[1], tolerance: 20)
      expect(area(on_clear { _1.draw_ellipse(0, 0, 1e12, 5e11, stroke: "red", dash: [2e8]) })).to eq 0
    end

    it "refuses a dash of nearly nothing, and reserves no fill for it" do
      expect { target.draw_rect(0, 0, 9, 9, fill: "red", stroke: "red", dash: [1e-9]) }
        .to raise_error(DXRubyError, /dashes/)
      expect(area(target.to_image)).to eq 0
    end

    it "draws a million points, and refuses more" do
      circle = Array.new(1_000_000) { Complex.polar(10, _1 * Math::PI / 500_000).rect }
      expect(area(target.draw_polygon(circle, x: 16, y: 16).to_image)).to be_within(1).of(Math::PI * 100)
      expect { target.draw_polygon(circle + circle) }.to raise_error(DXRubyError, /points must be from 0 to 1048576/)
    end

    it "refuses a scribble that would take minutes, and goes on working" do
      large = RenderTarget.new(1000, 1000).draw_polygon([[0, 0], [999, 999]] * 50_000)
      expect { large.update }.to raise_error(DXRubyError, /edges/)
      expect(large.draw_rect(0, 0, 9, 9).to_image[1, 1]).to eq C_BLACK
    end
  end
end
