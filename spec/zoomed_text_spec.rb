# frozen_string_literal: true

RSpec.describe "Text under a camera" do
  let(:font) { Font.new(16, "Ume Gothic") }

  # The font at a zoom, and how far down it must be drawn to have the zoomed baseline.
  def enlarged(zoom)
    large = Font.new(font.size * zoom, font.name)
    [large, (font.info("A").tm_ascent * zoom) - large.info("A").tm_ascent]
  end

  %i[draw_font draw_font_ex draw_paragraph].each do |method|
    it "is as sharp in #{method} as a font of that size" do
      zoomed = render(200, 80, C_BLACK) { |t| t.transform(x: 3, scale: 4) { t.send(method, 1, 2, "漢Ag", font) } }
      large, drop = enlarged(4)
      expect(zoomed).to look_like(render(200, 80, C_BLACK) { _1.send(method, 7, 8 + drop, "漢Ag", large) })
    end

    it "keeps the places of its glyphs in #{method}, at any zoom and turn" do
      [{ scale: 2.7 }, { scale: 3, angle: 20 }, { scale_x: -3, scale_y: 2, x: 190 }].each do |camera|
        flat = RenderTarget.new(64, 20).send(method, 0, 0, "■ i■", font)
        expected = render(200, 120, C_BLACK) { |t| t.transform(**camera) { t.draw(0, 0, flat) } }
        actual = render(200, 120, C_BLACK) { |t| t.transform(**camera) { t.send(method, 0, 0, "■ i■", font) } }
        expect(actual).to look_like(expected, tolerance: 170)
        greys = [actual, expected].map { |picture| pixels(picture).flatten(1).count { _1[1].between?(30, 225) } }
        expect(greys.first).to be < greys.last * 0.7
      end
    end
  end

  it "zooms edges and shadows, and keeps to the clip and the origin" do
    options = { edge: "red", shadow: "blue", shadow_edge: true }
    zoomed = render(120, 80, C_BLACK) do |target|
      target.ox = -5
      target.clip(0, 0, 60, 80) { target.transform(scale: 3) { target.draw_paragraph(2, 2, "漢A", font, **options) } }
    end
    large, drop = enlarged(3)
    options.update(edge_width: 6, shadow_x: 3, shadow_y: 3)
    expect(zoomed).to look_like(render(120, 80, C_BLACK) do |target|
      target.clip(0, 0, 60, 80) { target.draw_paragraph(11, 6 + drop, "漢A", large, **options) }
    end)
  end

  it "keeps its caches within a bound through a smooth zoom", :once do
    target = RenderTarget.new(640, 480)
    before = DXRubyRS::Memory.stats.dig(:text, :cpu, :bytes)
    200.times do |frame|
      target.transform(scale: 1.03**frame) do
        target.draw_font(0, 0, "漢字 zoom", font).draw_font_ex(0, 0, "漢字 zoom", font, edge: true)
      end.discard
    end
    expect(DXRubyRS::Memory.stats.dig(:text, :cpu, :bytes) - before).to be < 64 << 20
  end
end
