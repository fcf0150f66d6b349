# frozen_string_literal: true

RSpec.describe "Images as bytes", :in_empty_folder, :once do
  describe "encode" do
    let(:photograph) { magick_image(*%w[-size 96x64 -seed 1 plasma: -blur 0x3]) }

    it "gives in a binary String what save writes" do
      %i[png jpeg jpg webp gif bmp tga dds].each do |format|
        photograph.save("a.#{format}")
        expect(photograph.encode(format)).to eq File.binread("a.#{format}")
      end
      expect(photograph.encode).to eq(photograph.encode("PNG")).and have_attributes(encoding: Encoding::BINARY)
    end

    it "takes only its own pixels from a tile" do
      tile = photograph.slice_tiles(3, 2)[4]
      %i[png jpeg webp gif bmp].each { expect(tile.encode(_1)).to eq photograph.slice(32, 32, 32, 32).encode(_1) }
    end

    %i[jpeg webp].each do |format|
      it "trades detail for size in #{format}" do
        files = [20, 85, 98].map { photograph.encode(format, quality: _1) }
        expect(files.map(&:size).each_cons(2)).to all(satisfy { |smaller, larger| smaller < larger })
        File.binwrite("a", files[1])
        expect(magick_image("#{format}:a")).to look_like(photograph, tolerance: 14)
      end
    end

    it "keeps alpha in a lossy WebP" do
      image = Image.new(33, 17, [77, 200, 100, 50])
      File.binwrite("a.webp", image.encode(:webp, quality: 90))
      expect(magick_image("a.webp")).to look_like(image, tolerance: 3)
    end

    it "finds a palette for a GIF of many colours" do
      expect(Image.load_from_memory(photograph.encode(:gif))).to look_like(photograph, tolerance: 16, outliers: 60)
    end

    it "makes a PNG of text or of a photograph about as small as ImageMagick does" do
      card = Image.new(600, 300)
      300.times { card.line(0, _1, 599, _1, [_1 / 2, 40, 255 - (_1 / 2)]) }
      8.times { card.draw_font(10, _1 * 36, "Sphinx of black quartz, judge my vow #{_1}", Font.new(32)) }
      [card, photograph.resize(600, 300).draw(0, 0, magick_image(*%w[-size 600x300 -seed 1 plasma:]))].each do |image|
        expect(image.encode(:png).size).to be < 1.15 * convert("bmp:-", "png24:-", input: image.encode(:bmp)).size
      end
    end

    it "says what is wrong with its arguments" do
      image = Image.new(1, 1)
      expect { image.encode(:tiff) }.to raise_error(ArgumentError, /must be png, .* not tiff/)
      expect { image.encode(:jpeg, quality: 101) }.to raise_error(ArgumentError, /from 1 to 100/)
      expect { image.encode(:png, quality: 5) }.to raise_error(ArgumentError, /png takes no quality/)
      expect { image.encode(:jpeg, qualty: 5) }.to raise_error(ArgumentError, /unknown keyword: :qualty/)
      expect { image.slice(0, 0, 0, 0).encode(:png) }.to raise_error(DXRubyError, /not 0 x 0/)
      expect { image.dispose.encode(:png) }.to raise_error(DXRubyError, /disposed/)
    end
  end

  describe "to_rgba and from_rgba" do
    it "use plain red, green, blue and alpha, row by row" do
      image = Image.from_rgba(1, 2, [1, 2, 3, 4, 250, 6, 7, 0].pack("C*"))
      expect(pixels(image)).to eq [[[4, 1, 2, 3]], [[0, 250, 6, 7]]]
      expect(image.to_rgba).to eq [1, 2, 3, 4, 250, 6, 7, 0].pack("C*")
    end

    it "keep a picture that is copied and written in pieces" do
      bytes = Random.new(1).bytes(1500 * 1500 * 4)
      Image.from_rgba(1500, 1500, bytes).save("a.bmp")
      expect(Image.load("a.bmp").to_rgba == bytes).to be true
    end

    it "count bytes, not characters" do
      expect(Image.from_rgba(1, 1, "あa")[0, 0]).to eq [97, 227, 129, 130]
      expect { Image.from_rgba(1, 1, "あいうえ") }.to raise_error(ArgumentError, "1 x 1 pixels need 4 bytes, not 12")
    end
  end

  describe "animations" do
    let(:frames) { Array.new(3) { Image.new(20, 10, C_BLUE).box_fill(_1 * 5, 2, (_1 * 5) + 3, 6, C_RED) } }

    def delays(file) = convert("gif:-", "-format", "%T ", "info:", input: file).split.map(&:to_i)

    [C_BLUE, C_DEFAULT].each do |background|
      it "are written so that ImageMagick shows each frame on #{background}" do
        frames = Array.new(3) { Image.new(20, 10, background).box_fill(_1 * 5, 2, (_1 * 5) + 3, 6, C_RED) }
        File.binwrite("a.gif", Image.encode_gif(frames, fps: 20))
        convert(*%w[a.gif -coalesce -background #0000 -alpha background png32:frame%d.png])
        expect(Array.new(3) { Image.load("frame#{_1}.png") }).to match(frames.map { look_like(_1) })
      end
    end

    it "keep time in hundredths of a second, but no faster than browsers play" do
      expect([20, 30, 60].map { delays(Image.encode_gif(frames, fps: _1)) }).to eq [[5, 5, 5], [3, 4, 3], [2, 2, 2]]
      expect(delays(Image.encode_gif(frames.zip([0.5, 0.03, 2])))).to eq [50, 3, 200]
      expect(delays(Image.encode_gif([frames[0]] * 2))).to eq [10, 10]
    end

    it "are read from a GIF as whole pictures with their seconds" do
      frames.each_with_index { |frame, index| frame.save("#{index}.png") }
      convert(*%w[-delay 7 0.png -delay 20 1.png -delay 150 2.png -layers optimize a.gif])
      expect(Image.load_frames("a.gif")).to match frames.map { look_like(_1) }.zip([0.07, 0.2, 1.5])
      expect(Image.load("a.gif")).to look_like frames.first
    end

    it "are read from a WebP" do
      chunks = frames.zip([70, 200, 1500]).map do |frame, milliseconds|
        riff_chunk("ANMF", [19, 9, milliseconds, 2].pack("x6vxvxvxC") + frame.encode(:webp)[12..])
      end
      file = extended_webp(20, 10, 2, riff_chunk("ANIM", "\0" * 6), *chunks)
      expect(Image.load_frames_from_memory(file)).to match frames.map { look_like(_1) }.zip([0.07, 0.2, 1.5])
      expect(Image.load_from_memory(file)).to look_like frames.first
    end

    it "are read from a PNG" do
      control = ->(number) { png_chunk("fcTL", [number, 1, 1, 0, 0, 1, 4, 0, 0].pack("N5nnCC")) }
      file = png(1, 1, "\0\xff\0\0\xff".b, png_chunk("acTL", [2, 0].pack("NN")), control[0])
      file.insert(-13, control[1] + png_chunk("fdAT", [2].pack("N") + Zlib.deflate("\0\0\0\xff\xff")))
      frames = Image.load_frames_from_memory(file)
      expect(frames.map { |image, seconds| [image[0, 0], seconds] }).to eq [[C_RED, 0.25], [C_BLUE, 0.25]]
    end

    it "load without their last byte, but not with half a frame" do
      file = Image.encode_gif([speckled(30, 30), speckled(30, 30, seed: 1)])
      expect(Image.load_frames_from_memory(file.chop).size).to eq 2
      [100, 1500].each do |cut|
        expect { Image.load_frames_from_memory(file[...-cut]) }.to raise_error(DXRubyError, /GIF file is damaged/)
      end
    end

    it "give a frame that states no time a tenth of a second, and a still picture none" do
      expect(Image.load_frames_from_memory(gif(1, 1, 2)).map(&:last)).to eq [0.1, 0.1]
      expect(Image.load_frames_from_memory(frames[0].encode(:bmp))).to match [[look_like(frames[0]), 0.0]]
    end

    it "say what is wrong with their frames" do
      expect { Image.encode_gif([]) }.to raise_error(ArgumentError, /at least one frame/)
      expect { Image.encode_gif([*frames, Image.new(3, 4)]) }.to raise_error(ArgumentError, /20 x 10 .* not 3 x 4/)
      expect { Image.encode_gif(frames, fps: 0) }.to raise_error(ArgumentError, /fps must be above 0/)
      expect { Image.encode_gif([1]) }.to raise_error(TypeError, /each frame must be an Image/)
    end
  end
end
