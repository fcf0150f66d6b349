# frozen_string_literal: true

RSpec.describe "A paragraph" do
  let(:fixed) { Font.new(20, "Ume Gothic") }

  def self.samples
    ["The quick AVATAR jumps over the dog 😀 twice.", "مرحبا بالعالم، هذه فقرة فيها 123 رقما.",
     "שלום עולם! בשנת 2024 היו 365 ימים.", "हिन्दी की किताब में क्षत्रिय और श्री।",
     "ภาษาไทยเขียนติดกันโดยไม่มีช่องว่าง",
     "吾輩は猫である。「名前」はまだ無い。"]
  end

  def expect_rows(text, rows, font, width)
    expect(paragraph(text, font, size: [130, 100], width:))
      .to look_like(paragraph(rows.join("\n"), font, size: [130, 100], width: 999, align: :left))
  end

  samples.each do |text|
    it "fills the box that measure gives for #{text[0, 6]}" do
      width, height = noto.measure(text, width: 150, line_height: 1.5)
      picture = paragraph(text, size: [170, 180], width: 150, line_height: 1.5, align: :left)
      expect(width).to be <= 150
      expect(ink_columns(picture).last.end - 4).to be_between(width - 13, width)
      expect(ink_rows(picture).last.end - 4).to be_between(height - 20, height)
      expect(noto.measure(text, width:, line_height: 1.5)).to eq [width, height]
    end
  end

  it "kerns, where draw_font keeps DXRuby's advances", :once do
    expect(noto.measure("AVAVAV").first).to be < noto.get_width("AVAVAV") - 3
    expect(noto.get_width("AVя漢α")).to eq("AVя漢α".chars.sum { noto.get_width(_1) })
    expect(noto.get_width("AV😀")).to eq("AV😀".chars.sum { noto.get_width(_1) })
  end

  it "puts Hebrew from right to left, its numbers from left to right, and mirrors its brackets" do
    in_visual_order = "\u202d(גד) 12 אב\u202c"
    expect(paragraph("בא 12 (דג)", align: :left)).to look_like(paragraph(in_visual_order), tolerance: 70)
    expect(paragraph("אב")).not_to look_like(paragraph("\u202dאב\u202c"), tolerance: 70)
  end

  it "joins Arabic, in draw_font and on an Image too" do
    font = noto(40)
    pictures = [paragraph("سلم", font, size: [200, 60]),
                render(200, 60, C_BLACK) { _1.draw_font(4, 4, "سلم", font) },
                Image.new(200, 60, C_BLACK).draw_font_ex(4, 4, "سلم", font, edge: true)]
    expect(pictures.map { ink_columns(_1).size }).to eq [1, 1, 1]
    expect(ink_columns(paragraph("س\u200cل\u200cم", font, size: [200, 60])).size).to eq 3
    expect(ink_columns(pictures[1]).last.end - 4).to be_within(4).of(font.get_width("سلم"))
  end

  it "puts Hindi's short i before its consonant, and joins conjuncts" do
    last_of = ->(text) { paragraph(text, width: 100, align: :right).slice(94, 12, 12, 28) }
    expect(last_of.call("कि")).to look_like(last_of.call("क"), tolerance: 90)
    expect(noto.measure("क्ष").first).to be < noto.measure("कष").first * 0.75
  end

  it "draws a sequence of emoji as one, in its own colours", :once do
    expect(%w[👨‍👩‍👧 👍🏽 🇯🇵 ❤️ 1️⃣].map { noto.get_width(_1) }).to all eq noto.get_width("😀")
    expect(paragraph("😀", color: "blue")).to look_like(paragraph("😀")).and satisfy { colourful?(_1) }
    expect(Image.new(40, 40, C_BLACK).draw_font(4, 4, "😀", noto)).to satisfy { colourful?(_1) }
    expect(paragraph("❤\ufe0e")).not_to(satisfy { colourful?(_1) })
  end

  it "breaks by Unicode's rules" do
    expect_rows("aaa bbb ccc-ddd", ["aaa bbb", "ccc-ddd"], fixed, 70)
    expect_rows("aaa bb-ccc", ["aaa bb-", "ccc"], fixed, 70)
    expect_rows("あいう。えお", %w[あい う。え お], fixed, 60)
    expect_rows("あい「う」", %w[あい 「う」], fixed, 60)
    expect_rows("a b\u00a0c", ["a", "b c"], fixed, 40)
    expect_rows("abcdefgh.", %w[abcd efg h.], fixed, 40)
    expect_rows("abc\u00addef", %w[abc- def], fixed, 50)
    expect_rows("ภาษาไทยเขียน", %w[ภาษาไทย เขียน], noto, noto.measure("ภาษาไทยเขีย").first)
  end

  it "takes a text file as it is saved, and no text as markup" do
    expected = paragraph("é が\n<b>&", size: [99, 70])
    ["\ufeffé が\r\n<b>&\r\n", "e\u0301 か\u3099\r<b>&", "é が\n<b>&".encode("UTF-16LE")].each do |text|
      expect(paragraph(text, size: [99, 70])).to look_like(expected)
      expect(noto.measure(text)).to eq noto.measure("é が\n<b>&")
    end
    expect(["<b>&amp;", "", "a\n\nb", "\ta"].map { fixed.measure(_1) }).to eq [[80, 20], [0, 0], [10, 60], [50, 20]]
  end

  it "aligns each row, by default to the side that it is read from" do
    { left: 4, start: 4, center: 44, right: 84, end: 84 }.each do |align, x|
      expect(paragraph("漢", fixed, width: 100, align:)).to look_like(paragraph("漢", fixed, at: [x, 4]))
    end
    expect(paragraph("שלום", width: 150)).to look_like(paragraph("שלום", width: 150, align: :right))
    expect(paragraph("漢", fixed, line_height: 1.5)).to look_like(paragraph("漢", fixed, at: [4, 9]))
    expect(paragraph("漢", fixed, at: [4.5, 4])).not_to look_like(paragraph("漢", fixed), tolerance: 50)
  end

  it "reveals whole graphemes in reading order, without moving them" do
    shown = ->(reveal) { paragraph("e\u0301\r\n\n👍🏽x yz", fixed, size: [70, 90], width: 50, reveal:) }
    { -1 => "", 1 => "é", 3 => "é", 4 => "é\n\n👍🏽", 7 => "é\n\n👍🏽x\ny" }.each do |count, text|
      expect(shown.call(count)).to look_like(paragraph(text, fixed, size: [70, 90]))
    end
    expect(paragraph("אבג", width: 99, reveal: 1)).to look_like(paragraph("א", width: 99), tolerance: 70)
  end

  it "fades as a whole with its edge and shadow, and takes z and blend" do
    options = { edge: "red", edge_width: 4, shadow: "#00f8", shadow_x: 6, shadow_y: 6, shadow_edge: true }
    layer = RenderTarget.new(200, 40).draw_paragraph(4, 4, "WAVE", noto, **options)
    expect(paragraph("WAVE", alpha: 128, **options))
      .to look_like(render(200, 40, C_BLACK) { _1.draw_alpha(0, 0, layer, 128) }, tolerance: 2)
    expect(pixels(layer.to_image).flatten(1).select { _1[1].zero? }.map(&:first).max).to be_within(2).of(0x88)
    expect(render(30, 30) { _1.draw_paragraph(0, 0, "■", fixed, z: 1).draw_box_fill(0, 0, 29, 29, C_RED) }[10, 10])
      .to eq C_WHITE
    expect(render(30, 30, C_RED) { _1.draw_paragraph(0, 0, "■", fixed, color: "blue", blend: :add) }[10, 10])
      .to eq C_MAGENTA
  end

  it "shows any page of a megabyte, with or without an edge" do
    book = Array.new(100_000) { format("%09d", _1) }.join(" ")
    expect(fixed.measure(book, width: 100)).to eq [90, 2_000_000]
    [{}, { edge: "red" }].each do |options|
      expect(paragraph(book, fixed, at: [4, -1_500_020], width: 100, **options))
        .to look_like(paragraph(book[750_000, 50], fixed, at: [4, -20], width: 100, **options))
    end
  end

  it "keeps random text within its width, and measures the same again at its own", :once do
    random = Random.new(3)
    pieces = self.class.samples.flat_map(&:grapheme_clusters) + ["\n", "\u00ad", "\t"]
    200.times do
      text = Array.new(random.rand(60)) { pieces.sample(random:) }.join
      limit = random.rand(50..300)
      width, height = noto.measure(text, width: limit)
      expect([text, width <= limit, noto.measure(text, width:)]).to eq [text, true, [width, height]]
    end
  end

  it "refuses what it does not know, and what is past its limits", :once, :untyped do
    [{ colour: C_RED }, { align: :middle }, { width: -1 }, { line_height: Float::NAN }, { color: "reddish" },
     { edge_width: 999 }, { blend: :plus }].each do |options|
      expect { paragraph("a", **options) }.to raise_error(ArgumentError, /#{options.keys.first}/)
    end
    expect { noto.measure("a", reveal: 1) }.to raise_error(ArgumentError, /reveal/)
    expect { noto.measure("a" * (17 << 20)) }.to raise_error(DXRubyError, /bytes of a text/)
  end
end
