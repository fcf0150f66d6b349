# frozen_string_literal: true

RSpec.describe "Text", :in_empty_folder do
  let(:font) { Font.new(20) }
  let(:ume) { File.join(Scripts::ROOT, "fonts/ume-tgo4.ttf") }

  def written(text, font, method: :draw_font, **options)
    render(120, 30, C_BLACK) { _1.public_send(method, 2, 2, text, font, options) }
  end

  it "draws Japanese at the widths of the MS faces with no system font",
     unix: "it hides the fonts through fontconfig" do
    File.write("fonts.conf", "<fontconfig><dir>#{Dir.pwd}</dir></fontconfig>")
    expect(output_of(<<~RUBY, env: { "FONTCONFIG_FILE" => "#{Dir.pwd}/fonts.conf" })).to eq "[20, 64, 35, true, true]"
      ink = ->(text) { RenderTarget.new(20, 20).draw_font(0, 0, text, Font.new(20)).to_image }
      differ = ->(a, b) { 400.times.any? { a[*_1.divmod(20)] != b[*_1.divmod(20)] } }
      p [Font.new(20).get_width("漢"), Font.new(16, "ＭＳ ゴシック").get_width("Ai漢字ｱW"), Font.new(20).get_width("iWA") + 3,
         differ.(ink.("漢"), ink.("字")), differ.(ink.("\\xFF"), ink.(""))]
    RUBY
  end

  it "looks the same on a target, on an Image and through draw_font_ex" do
    expected = Image.new(120, 30, C_BLACK).draw_font(2, 2, "Ag 漢字&", font, [250, 120, 30])
    %i[draw_font draw_font_ex].each do |method|
      expect(written("Ag 漢字&", font, method:, color: [250, 120, 30])).to look_like(expected, tolerance: 2)
    end
  end

  it "looks the same in any encoding" do
    sjis = "A表あ".encode("Windows-31J")
    [sjis, sjis.b, "A表あ".b, "A表あ".encode("UTF-16BE"), "A表あ".encode("EUC-JP"), "\u{feff}A表\aあ"].each do |text|
      expect(written(text, font)).to look_like(written("A表あ", font))
    end
  end

  it "draws invalid bytes as one mark each" do
    expect(written("a\xFFb", font)).to look_like(written("a\u{fffd}b", font))
  end

  it "finds a system font in any letter case, and falls back for what it lacks", :once do
    dejavu = Font.new(20, "dejavu sans", auto_fitting: true)
    expect([dejavu.name, dejavu.get_width("W"), dejavu.get_width("漢")]).to eq ["DejaVu Sans", 20, 20]
    expect(written("ש", font)).not_to look_like(written("\u{10fffd}", font))
  end

  it "measures the cell unless auto_fitting or a negative size asks for the em", :once do
    heights = [[40, false], [40, true], [-40, false], [-40, true]].map do |size, auto_fitting|
      Font.new(size, "DejaVu Sans", auto_fitting:).info("H").then { _1.tm_ascent + _1.tm_descent }
    end
    expect(heights).to eq [40, 47, 47, 40]
  end

  it "serves an installed font to targets and images, under each of its names" do
    renames = { "梅ゴシック" => "桜ゴシック", "Ume Gothic" => "Own Gothic" }
    renames = renames.to_h { |*names| names.map { _1.encode("UTF-16BE").b } }
    File.binwrite("Own.TTF", renames.reduce(File.binread(ume)) { |file, (old, new)| file.gsub(old) { new } })
    expect(Font.install("own.ttf")).to eq ["桜ゴシック"]
    expected = written("iW", Font.new(20, "Ume Gothic"))
    expect(written("iW", Font.new(20, "桜ゴシック".encode("Windows-31J")))).to look_like(expected)
    expect(Image.new(120, 30, C_BLACK).draw_font(2, 2, "iW",
                                                 Font.new(20, "Own Gothic"))).to look_like(expected, tolerance: 1)
    expect(expected).not_to look_like(written("iW", font))
  end

  it "names a corrupt font file", :once do
    { "text.ttf" => "no font", "cut.ttf" => File.binread(ume, 5000) }.each do |name, bytes|
      File.binwrite(name, bytes)
      expect { Font.install(name) }.to raise_error(DXRubyError, /cannot load #{name}: /)
    end
  end

  it "clips a megabyte of text, and refuses what cannot be clipped" do
    long = "漢字 text " * 100_000
    expect(written(long, font)).to look_like(written(long[0, 40], font))
    expect(Image.new(9, 9).draw_font(0, 0, long, font)).to look_like(Image.new(9, 9).draw_font(0, 0, "漢", font))
    expect { written(long, font, method: :draw_font_ex) }.to raise_error(DXRubyError, /width/)
    expect { Font.new(1_000_000) }.to raise_error(DXRubyError, /size/)
  end

  it "keeps waiting text while the caches turn over, and keeps those within a bound" do
    target = RenderTarget.new(120, 30, C_BLACK).draw_font(2, 2, "kept", font).draw_font_ex(60, 2, "too", font)
    expected = target.dup.to_image
    scratch = RenderTarget.new(9, 9)
    before = DXRubyRS.stats[:live_images]
    ("一".."刀").each do |kanji|
      scratch.draw_font(0, 0, kanji, Font.new(200)).draw_font_ex(0, 0, kanji, Font.new(200)).discard
    end
    expect(DXRubyRS.stats[:live_images] - before).to be < 500
    expect(target.to_image).to look_like(expected)
  end

  it "crops no ink in draw_font_ex" do
    options = { edge: true, shadow: true, shadow_x: -5, shadow_y: -4 }
    %w[Ǻjf ที่นี่].product([font, noto(italic: true)]) do |text, face|
      expect(render(90, 60) { _1.draw_font_ex(15, 15, text, face, options) })
        .to look_like(Image.new(90, 60, Pictures::BACKGROUND).draw_font_ex(15, 15, text, face, options), tolerance: 3)
    end
  end

  it "shows draw_font's effect the whole text as one coloured image" do
    mirror = shader("return tex2D(Samp0, float2(1 - uv.x, uv.y)).bgra;")
    fixed = Font.new(20, "Ume Gothic")
    text = RenderTarget.new(40, 40).draw_font(0, 0, "漢字\n上", fixed, color: C_BLUE).to_image
    expect(render(50, 50) { _1.draw_font(3, 4, "漢字\n上", fixed, color: C_RED, shader: mirror) })
      .to look_like(render(50, 50) { _1.draw_scale(3, 4, text, -1, 1) }, tolerance: 2)
  end

  it "is copied by dup" do
    copy = font.dup
    font.dispose
    expect(copy.size).to eq 20
  end
end
