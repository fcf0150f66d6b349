# frozen_string_literal: true

RSpec.describe "SVG", :in_empty_folder, :once do
  def drawn(...) = Image.load_from_memory(svg(...))

  def size_of(image) = [image.width, image.height]

  let(:logo) do
    svg('<rect width="2" height="2" fill="red"/><rect x="2" width="2" height="2" fill="#0080ff" opacity=".6"/>',
        'width="40" height="20" viewBox="0 0 4 2"')
  end

  before { File.write("logo.svg", logo) }

  it "loads at its own size, in plain colours" do
    expected = Image.new(40, 20, [153, 0, 128, 255]).box_fill(0, 0, 19, 19, C_RED)
    expect([Image.load("logo.svg"), Image.load_svg("logo.svg")]).to all(look_like(expected))
    expect(Image.load("logo.svg", 20, 0, 5, 5)).to look_like expected.slice(20, 0, 5, 5)
  end

  it "is drawn sharp at the size that is asked for" do
    wide = Image.load_svg("logo.svg", width: 512)
    expect([size_of(wide), wide[255, 255], wide[256, 0]]).to eq [[512, 256], C_RED, [153, 0, 128, 255]]
    expect(size_of(Image.load_svg_from_memory(logo, height: 7))).to eq [14, 7]
  end

  it "keeps its shape in the middle of a width and a height" do
    square = Image.load_svg("logo.svg", width: 8, height: 8)
    expect(Array.new(8) { square[0, _1][0] }).to eq [0, 0, 255, 255, 255, 255, 0, 0]
  end

  it "loads as editors save it" do
    prolog = %(<?xml version="1.0" encoding="utf-8"?>\r\n<!-- ロゴ -->\r\n)
    entity = %(<!DOCTYPE svg [<!ENTITY paint "red">]>#{logo.sub('"red"', '"&paint;"')})
    ["\uFEFF#{prolog}#{logo}", "\n #{logo}", entity, Zlib.gzip(logo), logo.sub(/ xmlns="\S+"/, "")].each do |file|
      expect(Image.load_from_memory(file)).to look_like Image.load("logo.svg")
    end
  end

  it "draws markers, patterns, masks and filters that a style sheet names" do
    image = drawn(<<~SVG)
      <style>path { marker-end: url(#m) } .a { fill: url(#p); mask: url(#k); filter: url(#f) }</style>
      <marker id="m" overflow="visible"><path d="M0 0h4v4h-4z" fill="blue"/></marker>
      <pattern id="p" width="1" height="1"><rect width="9" height="9" fill="red"/></pattern>
      <mask id="k"><rect width="4" height="9" fill="white"/></mask><filter id="f"><feOffset/></filter>
      <rect class="a" width="9" height="9"/><path d="M0 12h12" stroke="black"/>
    SVG
    expect([image[1, 1], image[6, 1], image[14, 14]]).to eq [C_RED, C_DEFAULT, C_BLUE]
  end

  it "draws a diagram of thousands of arrows" do
    arrow = %(<path d="M0 0#{" 9.123456 9.123456" * 20}" style="marker-mid:none;marker-end:url(#m)" fill="url(#g)"/>)
    parts = '<linearGradient id="g"><stop/><stop/></linearGradient><marker id="m"><circle r="3" fill="red"/></marker>'
    expect(drawn(parts + (arrow * 5000))[10, 10]).to eq C_RED
  end

  it "draws pictures that it holds" do
    [Image.new(2, 2, C_RED).encode(:png), svg('<rect width="20" height="20" fill="red"/>')].each do |held|
      expect(drawn(%(<image width="20" height="20" href="#{data_address(held)}"/>))[9, 9]).to eq C_RED
    end
  end

  it "reads no other file" do
    Image.new(2, 2, C_RED).save("red.png")
    File.write("shape.txt", '<rect width="20" height="20"/>')
    images = ["red.png", File.expand_path("red.png"), "file://#{File.expand_path("red.png")}", "logo.svg"]
             .map { %(<image width="20" height="20" href="#{_1}"/>) }.join
    filter = '<filter id="f"><feImage href="red.png"/></filter><rect width="20" height="20" filter="url(#f)"/>'
    File.write("a.svg", svg(%(#{images}#{filter}<image width="20" height="20" href="#{data_address(svg(images))}"/>)))
    expect(Image.load("a.svg")).to look_like Image.new(20, 20)
    expect { Image.load_from_memory(%(<!DOCTYPE svg [<!ENTITY e SYSTEM "shape.txt">]>#{svg("&e;")})) }
      .to raise_error(DXRubyError, /entity/)
  end

  describe "text" do
    def ink(text, family) = drawn(%(<text y="16" font-family="#{family}">#{text}</text>), 'width="80" height="20"')

    it "falls back on the bundled font, so Japanese needs no other" do
      image = ink("日本語", "No Such Font")
      expect(pixels(image).flatten(1).count { _1[0] > 127 }).to be > 80
      expect(image).to look_like ink("日本語", "Ume P Gothic")
    end

    it "takes the first family that is known" do
      expect(ink("Wiki", "No Such Font, DejaVu Sans, monospace")).to look_like ink("Wiki", "DejaVu Sans")
      expect(["DejaVu Sans", "monospace", "sans-serif"].map { ink("Wiki", _1).to_rgba }.uniq.size).to eq 3
    end

    it "finds an installed font" do
      renamed = File.binread("#{Scripts::ROOT}/fonts/ume-tgo4.ttf")
                    .gsub("Ume Gothic".encode("UTF-16BE").b, "Own Gothic".encode("UTF-16BE").b)
      File.binwrite("own.ttf", renamed)
      File.write("a.svg", svg('<text y="16" font-family="Own Gothic">Wiki</text>', 'width="80" height="20"'))
      output_of('Font.install("own.ttf"); Image.load("a.svg").save("a.png")')
      expect(Image.load("a.png")).to look_like ink("Wiki", "Ume Gothic")
    end
  end

  it "says what is wrong" do
    expect { drawn("<g>") }.to raise_error(DXRubyError, /SVG file is damaged: .*'g'.* at 1:/)
    expect { Image.load_from_memory("\uFEFF#{logo}".encode("UTF-16LE")) }.to raise_error(DXRubyError, /UTF-8/)
    expect { Image.load_svg_from_memory(Image.new(1, 1).encode) }.to raise_error(DXRubyError, /not an SVG/)
    expect { Image.load_svg("logo.svg", width: 0) }.to raise_error(DXRubyError, /must be from 1/)
    expect { Image.load_svg("logo.svg", size: 9) }.to raise_error(ArgumentError, /unknown keyword: :size/)
  end
end
