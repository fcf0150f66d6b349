# frozen_string_literal: true

RSpec.describe "A font file", :in_empty_folder do
  def fixture(name) = "#{__dir__}/fixtures/fonts/#{name}.ttf"

  # The middle row of one character, on a target and on an Image.
  def rows_of(text, font)
    [render(20, 20, C_BLACK) { _1.draw_font(0, 0, text, font, color: C_YELLOW) },
     render(20, 20, C_BLACK) { _1.draw_paragraph(0, 0, text, font, color: C_YELLOW) },
     Image.new(20, 20, C_BLACK).draw_font(0, 0, text, font, C_YELLOW)].map { pixels(_1)[8] }
  end

  it "draws COLR layers in their colours, and in the text's" do
    expect(rows_of("😀", Font.load(fixture("colr0"), 20))).to all eq ([C_RED] * 10) + ([C_YELLOW] * 10)
  end

  it "draws COLR gradients and transforms" do
    rows = rows_of("😀", Font.load(fixture("colr1"), 20))
    expect(rows.map { _1.values_at(4, 5, 14, 15) }).to all eq [C_BLACK, C_RED, C_BLUE, C_BLACK]
    expect(rows.map { _1[9][1] }).to all be_within(9).of(149)
  end

  it "draws sbix bitmaps" do
    expect(rows_of("😀", Font.load(fixture("sbix"), 20)).flatten(1).map { _1[2] - _1[1] }).to all be > 250
  end

  it "takes the weight that is asked for, if it is variable" do
    { nil => 40, 100 => 10, true => 70, 900 => 90 }.each do |weight, stem|
      font = Font.load(fixture("variable"), 100, weight:)
      expect([font.name, font.get_width("l"), font.measure("l").first]).to eq ["Varying", 90 + stem, 90 + stem]
      expect(ink_columns(paragraph("l", font, at: [0, 0]))).to eq [0..(stem - 1)]
    end
  end

  it "works with only a Shift_JIS map and name" do
    font = Font.load(fixture("shift_jis"), 20)
    expect(font.name).to eq "古い"
    expect(rows_of("A", font)).to all eq ([C_YELLOW] * 10) + ([C_BLACK] * 10)
    expect(rows_of("漢", font)).to all eq ([C_BLACK] * 10) + ([C_YELLOW] * 10)
  end

  it "serves for missing characters before the system's once it is installed, but not when only loaded", :once do
    expect(output_of(<<~RUBY)).to eq "[false, false, true]"
      wide = -> { [Font.new(100).get_width("ש"), Font.new(100).measure("ש").first] == [100, 100] }
      p [wide.(), Font.load(#{fixture("private").dump}, 9) && wide.(), Font.install(#{fixture("private").dump}) && wide.()]
    RUBY
  end

  it "is kept once however often it is loaded, and named if it is no font", :once do
    path = "#{Scripts::ROOT}/fonts/ume-tgo4.ttf"
    expect(Font.load(path, 20).get_width("iW")).to eq 20
    expect { Font.load(path, 30) }.not_to(change { DXRubyRS::Memory.stats.dig(:text, :cpu, :bytes) })
    File.write("a.ttf", "no font")
    expect { Font.load("a.ttf", 20) }.to raise_error(DXRubyError, /cannot load a.ttf: /)
    expect { Font.load(path, 20, bold: true) }.to raise_error(ArgumentError, /bold/)
  end

  it "raises or draws, whatever byte of it is damaged", :once do
    random = Random.new(1)
    %w[colr0 colr1 sbix variable shift_jis].product([*1..60]) do |name, _|
      bytes = File.binread(fixture(name))
      3.times { bytes.setbyte(random.rand(bytes.size), random.rand(256)) }
      File.binwrite("a.ttf", bytes)
      expect(paragraph("😀lA漢", Font.load("a.ttf", 20), edge: true).width).to eq 200
    rescue DXRubyError => e
      expect(e.message).to match(/cannot load|must be from/)
    end
  end
end
