# frozen_string_literal: true

RSpec.describe "New images from old", :in_empty_folder, :once do
  def size_of(image) = [image.width, image.height]

  let(:photograph) { magick_image(*%w[-size 120x60 -seed 1 plasma:]).save("photograph.png") }
  # An orange disc, whose clear surroundings hide a colour.
  let(:disc) { Image.new(64, 64, [0, 0, 255, 255]).circle_fill(32, 32, 14, [255, 128, 0]) }

  describe "resize" do
    {
      fill: %w[-resize 30x30!], contain: %w[-resize 30x30], cover: %w[-resize 30x30^ -gravity center -extent 30x30]
    }.each do |fit, options|
      it "agrees with ImageMagick for #{fit}" do
        expect(photograph.resize(30, 30, fit:))
          .to look_like(magick_image("photograph.png", "-filter", "lanczos", *options), tolerance: 2)
      end
    end

    it "enlarges as ImageMagick does" do
      expect(photograph.resize(170, 95))
        .to look_like(magick_image(*%w[photograph.png -filter lanczos -resize 170x95!]), tolerance: 2)
    end

    it "keeps the shape when a side is nil, and never makes a side of 0" do
      sizes = [photograph.resize(40, nil), photograph.resize(nil, 40), Image.new(500, 1).resize(9, 9, fit: :contain)]
      expect(sizes.map { size_of(_1) }).to eq [[40, 20], [80, 40], [9, 1]]
    end

    it "turns fine stripes into an even grey" do
      stripes = Image.new(1000, 8, C_BLACK)
      0.step(999, 2) { stripes.line(_1, 0, _1, 7, C_WHITE) }
      expect(stripes.resize(97, 4).slice(3, 0, 91, 4)).to look_like(Image.new(91, 4, [128, 128, 128]), tolerance: 1)
    end

    it "leaves no fringe" do
      colors = [23, 150].flat_map { pixels(disc.resize(_1, _1)).flatten(1) }.select { _1[0] > 3 }
      expect(colors.map { _1.drop(1) }.uniq).to all(match([255, be_within(1).of(128), 0]))
      expect(colors.map(&:first).uniq.size).to be > 50
    end

    it "reads nothing outside a tile" do
      tile = Image.new(20, 10, C_RED).box_fill(10, 0, 19, 9, C_BLUE).slice_tiles(2, 1).first
      expect([tile.resize(7, 7), tile.blur(3).slice(3, 3, 7, 7)]).to all(look_like(Image.new(7, 7, C_RED)))
    end

    it "says what is wrong with its arguments" do
      expect { disc.resize(9, 9, fit: :crop) }.to raise_error(ArgumentError, /fill, cover or contain, not crop/)
      expect { disc.resize(9, 9, filter: 1) }.to raise_error(ArgumentError, /unknown keyword: :filter/)
      expect { disc.resize(0, 9) }.to raise_error(DXRubyError, /not 0 x 9/)
      expect { disc.resize(nil, nil) }.to raise_error(ArgumentError)
    end
  end

  describe "blur" do
    [1.5, 3, 8, 24].each do |deviation|
      it "agrees with ImageMagick for a standard deviation of #{deviation}" do
        # A wide blur extends the mean of the last few rows, not the very last, so those are alike here.
        framed = Image.new(136, 76, C_BLUE).copy_rect(8, 8, photograph).save("framed.png")
        expect(framed.blur(deviation)).to look_like(magick_image("framed.png", "-blur", "0x#{deviation}"), tolerance: 4)
      end
    end

    it "takes no colour from clear pixels" do
      colors = pixels(disc.blur(4)).flatten(1).select { _1[0].between?(32, 254) }
      expect(colors.map { _1.drop(1) }).to all(match([255, be_within(8).of(128), 0]))
      expect(colors.size).to be > 500
    end

    it "makes a copy for 0, and refuses less" do
      expect(disc.blur(0)).to look_like(disc).and(satisfy { !_1.equal?(disc) })
      [-1, Float::NAN].each { |deviation| expect { disc.blur(deviation) }.to raise_error(ArgumentError, /0 or more/) }
    end
  end

  describe "slice_grid" do
    let(:sheet) { speckled(18, 12) }

    it "cuts row by row, past the margin and the spacing" do
      corners = [1, 7].product([1, 7, 13])
      expect(sheet.slice_grid(4, 4, margin: 1, spacing: 2))
        .to match(corners.map { |y, x| look_like(sheet.slice(x, y, 4, 4)) })
    end

    it "drops what is left over, and needs no margin after the last tile" do
      expect([sheet.slice_grid(5, 5).size, sheet.slice_grid(8, 10, margin: 2).size]).to eq [6, 2]
    end

    it "gives each tile its own pixels" do
      sheet.slice_grid(9, 6).each(&:clear)
      expect(sheet).to look_like speckled(18, 12)
    end

    it "says what is wrong with its arguments" do
      expect { sheet.slice_grid(19, 1) }.to raise_error(DXRubyError, /no 19 x 1 tile fits in the 18 x 12 image/)
      expect { sheet.slice_grid(4, 4, spacing: -1) }.to raise_error(ArgumentError, /spacing must be 0 or more/)
      expect { Image.new(2048, 1024).slice_grid(1, 1) }.to raise_error(DXRubyError, /number of tiles/)
    end
  end
end
