# frozen_string_literal: true

RSpec.describe "Picture files", :in_empty_folder, :once do
  def loaded(bytes) = Image.load_from_memory(bytes)

  describe "as other programs save them" do
    before do
      convert(*%w[-size 37x21 gradient:orange-navy -fill white -draw], "rectangle 0,0 7,7", *%w[-depth 8 opaque.png])
      convert(*%w[opaque.png ( -size 21x37 gradient:gray20-white -rotate 90 ) -alpha off -compose copy_opacity
                  -composite -depth 8 translucent.png])
    end

    {
      "JPEG" => %w[opaque.png jpg:], "progressive JPEG" => %w[opaque.png -interlace plane jpg:],
      "grey JPEG" => %w[opaque.png -colorspace gray jpg:], "CMYK JPEG" => %w[opaque.png -colorspace cmyk jpg:],
      "1-bit BMP" => %w[opaque.png -monochrome bmp3:], "4-bit BMP" => %w[opaque.png -colors 16 -type palette bmp3:],
      "8-bit BMP" => %w[opaque.png -type palette -compress none bmp3:],
      "run-length BMP" => %w[opaque.png -type palette -compress rle bmp3:],
      "16-bit BMP" => %w[opaque.png -type truecolor -define bmp:subtype=RGB565 bmp:],
      "24-bit BMP" => %w[opaque.png -type truecolor bmp3:], "32-bit BMP" => %w[translucent.png bmp:],
      "OS/2 BMP" => %w[opaque.png -type truecolor bmp2:], "palette OS/2 BMP" => %w[opaque.png bmp2:],
      "GIF" => %w[opaque.png -interlace line gif:], "palette PNG" => %w[opaque.png png8:],
      "interlaced 16-bit PNG" => %w[translucent.png -interlace png png64:],
      "2-bit grey PNG" => %w[opaque.png -colorspace gray -depth 2 -interlace png png:],
      "grey PNG with alpha" => %w[translucent.png -colorspace gray png:],
      "lossy WebP" => %w[translucent.png -quality 80 webp:],
      "lossless WebP" => %w[translucent.png -define webp:lossless=true webp:],
      "TGA" => %w[translucent.png -orient top-left -compress rle tga:], "ICO" => %w[translucent.png ico:],
      "DXT1 DDS" => %w[opaque.png -define dds:compression=dxt1 dds:], "DXT5 DDS" => %w[translucent.png dds:],
      "24-bit DDS" => %w[opaque.png -define dds:compression=none dds:], "PFM" => %w[opaque.png pfm:],
      "PPM" => %w[opaque.png -compress none ppm:], "16-bit PGM" => %w[opaque.png -depth 16 pgm:]
    }.each do |kind, (*options, format)|
      it "load a #{kind}, whatever its name" do
        convert(*options, "#{format}saved")
        expected = magick_image("#{format}saved[0]")
        File.rename("saved", "私の 絵.tga")
        expect(Image.load("私の 絵.tga")).to look_like(expected, tolerance: kind.match?(/JPEG|16-bit BMP|DXT/) ? 4 : 1)
      end
    end

    it "load a DIB with a palette" do
      file = convert(*%w[opaque.png -type palette bmp3:-])
      expect(loaded(file[14..])).to look_like loaded(file)
    end

    { "png" => "PNG", "JPG" => "JPEG", "jfif" => "JPEG", "webp" => "WEBP", "gif" => "GIF", "bmp" => "BMP",
      "dib" => "BMP", "dds" => "DDS", "tga" => "TGA", "xyz" => "PNG" }.each do |extension, format|
      it "are saved as #{format} for .#{extension}, which ImageMagick reads" do
        sources = %w[JPEG GIF].include?(format) ? %w[opaque.png] : %w[opaque.png translucent.png]
        sources.each do |source|
          image = Image.load(source).save("a.#{extension}")
          seen = magick_image("#{format}:a.#{extension}", "-auto-orient")
          expect(seen).to look_like(image, tolerance: format == "JPEG" ? 12 : 0)
        end
      end
    end
  end

  it "are not saved under the name of a format that cannot be written, unless one is given" do
    %w[a.tiff a.AVIF a.svg a.ico].each do |name|
      expect { Image.new(1, 1).save(name) }.to raise_error(DXRubyError, /#{name}: .*not as #{name[2..].downcase}/)
    end
    Image.new(1, 1).save("b.tiff", FORMAT_PNG)
    expect(Dir["*"]).to eq ["b.tiff"]
  end

  describe "with an EXIF tag" do
    let(:stored) { speckled(37, 70) }

    { 1 => "top-left", 2 => "top-right", 3 => "bottom-right", 4 => "bottom-left",
      5 => "left-top", 6 => "right-top", 7 => "right-bottom", 8 => "left-bottom" }.each do |tag, name|
      it "turn a JPEG upright from #{name}" do
        segment = "Exif\0\0".b + exif(tag)
        File.binwrite("a.jpg", stored.encode(:jpeg).insert(2, [0xffe1, segment.bytesize + 2, segment].pack("nna*")))
        expect(Image.load("a.jpg")).to look_like(magick_image("a.jpg", "-auto-orient"), tolerance: 4)
      end

      it "turn a PNG and a WebP upright from #{name}" do
        upright = magick_image(stored.save("a.png") && "a.png", "-orient", name, "-auto-orient")
        files = [33, -13].map { stored.encode(:png).insert(_1, png_chunk("eXIf", exif(tag))) }
        files << extended_webp(37, 70, 8, stored.encode(:webp)[12..], riff_chunk("EXIF", exif(tag)))
        expect(files.map { loaded(_1) }).to all(look_like(upright))
      end
    end
  end

  describe "that hold all their pixels" do
    argb = [0x80ff0000, 0x000000ff].pack("V*")
    translucent = [[128, 255, 0, 0], [0, 0, 0, 255]]
    opaque = [C_RED, C_BLUE]
    masks = [0xff0000, 0xff00, 0xff, 0xff000000]
    {
      "a 32-bit BMP with some alpha" => [bmp(2, 1, 32, argb), translucent],
      "a 32-bit BMP with a long header and no masks" => [bmp(2, -1, 32, argb, header: 124), translucent],
      "a 32-bit BMP whose fourth bytes are all zero" => [bmp(2, 1, 32, [0xff0000, 0xff].pack("V*")), opaque],
      "a 32-bit BMP with no mask for alpha" => [bmp(2, 1, 32, argb, masks: masks.first(3)), opaque],
      "a BMP with four masks after the usual header" => [bmp(2, 1, 32, argb, masks:, compression: 6), translucent],
      "a BMP of 4 bits a channel" =>
        [bmp(2, 1, 16, [0x8f00, 0xf].pack("v*"), masks: [0xf00, 0xf0, 0xf, 0xf000], header: 56),
         [[136, 255, 0, 0], [0, 0, 0, 255]]],
      "a BMP of 5 bits a channel" => [bmp(2, 1, 16, [0x7c00, 0x1f].pack("v*")), opaque],
      "a BMP without its last padding" => [bmp(2, 1, 24, [0, 0, 255, 255, 0, 0].pack("C*")), opaque],
      "a 32-bit TGA that claims no alpha and has none" => [[2, 2, 1, 32, 0xff0000, 0xff].pack("x2Cx9v3V2"), opaque],
      "a DIB" => [dib(2, 1, 32, argb), translucent],
      "a DIB with masks" => [dib(2, 1, 16, [0xf800, 0x1f].pack("v*"), masks: [0xf800, 0x7e0, 0x1f]), opaque],
      "a DIB with a long header" => [dib(2, 1, 32, argb, masks:, header: 124), translucent],
      "an R5G6B5 DDS" => [dds(2, 1, [0x40, 0, 16, 0xf800, 0x7e0, 0x1f, 0], [0xf800, 0x400].pack("v*")),
                          [C_RED, [255, 0, 130, 0]]],
      "an X1R5G5B5 DDS" => [dds(2, 1, [0x40, 0, 16, 0x7c00, 0x3e0, 0x1f, 0], [0x7c00, 0x1f].pack("v*")), opaque],
      "an A1R5G5B5 DDS" => [dds(2, 1, [0x41, 0, 16, 0x7c00, 0x3e0, 0x1f, 0x8000], [0xfc00, 0x1f].pack("v*")),
                            [C_RED, [0, 0, 0, 255]]],
      "an X8R8G8B8 DDS" => [dds(2, 1, [0x40, 0, 32, *masks], argb), opaque],
      "an L8 DDS" => [dds(2, 1, [0x20000, 0, 8, 0xff, 0, 0, 0], "\x07\xff".b), [[255, 7, 7, 7], C_WHITE]],
      "an L16 DDS" => [dds(1, 1, [0x20000, 0, 16, 0xffff, 0, 0, 0], [0x4040].pack("v")), [[255, 64, 64, 64]]],
      "an A8L8 DDS" => [dds(1, 1, [0x20001, 0, 16, 0xff, 0, 0, 0xff00], "\x07\x80".b), [[128, 7, 7, 7]]],
      "an A8 DDS" => [dds(1, 1, [2, 0, 8, 0, 0, 0, 0xff], "\x80".b), [[128, 0, 0, 0]]],
      "a 16-bit DDS of Direct3D 10" =>
        [dds(2, 1, [4, "DX10".unpack1("V"), 0, 0, 0, 0, 0], [85, 3, 0, 1, 0, 0xf800, 0x1f].pack("V5v*")), opaque],
      "a grey DDS of Direct3D 10" =>
        [dds(1, 1, [4, "DX10".unpack1("V"), 0, 0, 0, 0, 0], [61, 3, 0, 1, 0, 7].pack("V5C")), [[255, 7, 7, 7]]],
      "a PNG with a damaged note" => [png(1, 1, "\0\xff\0\0\xff".b, png_chunk("tEXt", "a\0b").succ), [C_RED]],
      "a PNG with something after its end" => [png(1, 1, "\0\xff\0\0\xff".b) + ("x" * 99), [C_RED]],
      "a PNG with something in place of its end" => [png(1, 1, "\0\xff\0\0\xff".b)[...-12] + ("\0" * 12), [C_RED]]
    }.each do |kind, (bytes, row)|
      it("load as #{kind}") { expect(pixels(loaded(bytes))).to eq [row] }
    end

    { "png:" => 12, "-interlace png png:" => 12, "jpg:" => 2, "-interlace plane jpg:" => 2,
      "-sampling-factor 2x2 jpg:" => 2, "gif:" => 1 }.each do |options, end_bytes|
      it "load without their end, but not without their second half, when made with #{options}" do
        file = convert(*%w[-size 64x64 -seed 1 plasma: -strip], *"#{options}-".split)
        expect(loaded(file[...-end_bytes])).to look_like loaded(file)
        expect { loaded(file[...file.size / 2]) }.to raise_error(DXRubyError, /ends before its last pixel/)
      end
    end
  end

  it "name what is wrong with them" do
    whole = speckled(40, 40).encode(:png)
    {
      "" => /is empty/, "just some words" => /is not a PNG, JPEG/, "II*\0 and so on" => /TIFF pictures cannot be read/,
      "\0\0\0\x18ftypheic" => /HEIC pictures cannot be read/,
      whole.dup.tap { _1.setbyte(-14, _1.getbyte(-14) ^ 1) } => /PNG file is damaged: CRC/,
      png(2, 2, "\0" * 9) => /PNG file is damaged/, bmp(2, 2, 24, "\0" * 9) => /BMP .*ends before its last pixel/,
      bmp(2, 2, 19, "\0" * 99) => /19 bits a pixel/, speckled(9, 9).encode(:tga)[..60] => /TGA .*ends before/,
      speckled(9, 9).encode(:dds)[..200] => /DDS .*ends before/, speckled(9, 9).encode(:webp)[..90] => /WebP .*damaged/
    }.each do |bytes, cause|
      File.binwrite("bad.png", bytes)
      expect { Image.load("bad.png") }.to raise_error(DXRubyError, /cannot load bad.png: .*#{cause}/)
    end
  end
end
