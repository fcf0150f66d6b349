# frozen_string_literal: true

require "pathname"
require "zlib"

RSpec.describe Image, :once, :in_empty_folder do
  let(:image) { speckled(6, 4) }

  describe "paths" do
    before do
      Dir.mkdir("絵 Art")
      image.save("絵 Art/表Hero.PNG")
    end

    {
      "a Pathname" => Pathname("絵 Art/表Hero.PNG"),
      "backslashes and another case" => ".\\絵 ART\\表hero.png",
      "a trailing dot on a folder" => "絵 art./表Hero.PNG",
      "Shift_JIS whose second byte is a backslash" => "絵 Art\\表Hero.PNG".encode("Windows-31J"),
      "binary UTF-8" => "絵 Art/表Hero.PNG".b,
      "binary Shift_JIS" => "絵 Art/表Hero.PNG".encode("Windows-31J").b,
      "UTF-16" => "絵 Art/表Hero.PNG".encode("UTF-16LE")
    }.each do |description, path|
      it("may be #{description}") { expect(described_class.load(path)).to look_like(image) }
    end

    it "prefer an exact match", unix: "Windows ignores case" do
      described_class.new(1, 1).save("other.png")
      File.rename("other.png", "絵 Art/表hero.png")
      expect(%w[表hero.png 表Hero.PNG].map { described_class.load("絵 art/#{_1}").width }).to eq [1, 6]
    end

    it "are found the same way for saving" do
      image.save("絵 art\\new.png")
      expect(Dir.children("絵 Art", encoding: "UTF-8")).to contain_exactly("new.png", "表Hero.PNG")
    end

    it "are never commands" do
      expect { described_class.load("|touch ran") }.to raise_error(DXRubyError, /No such file|Invalid argument/)
      expect(File).not_to exist("ran")
    end
  end

  describe "loading" do
    it "names the file and the cause" do
      File.write("text.png", "hello")
      File.binwrite("short.png", File.binread("short.png".tap { image.save(_1) })[0, 60])
      expect { described_class.load("none.png") }.to raise_error(DXRubyError, /none.png: No such file/)
      expect { described_class.load("text.png") }.to raise_error(DXRubyError, /text.png: it is not a PNG/)
      expect { described_class.load("short.png") }.to raise_error(DXRubyError, /short.png: /)
      expect { described_class.load(".") }.to raise_error(DXRubyError, Gem.win_platform? ? /error 5/ : /Is a directory/)
    end

    it "refuses a tiny file that claims to be huge" do
      file = File.binread("a.png".tap { image.save(_1) })
      file[16, 8] = [60_000, 60_000].pack("N2")
      file[29, 4] = [Zlib.crc32(file[12, 17])].pack("N")
      expect { described_class.load_from_memory(file) }.to raise_error(DXRubyError, /60000 x 60000/)
    end

    {
      "GIF" => "GIF89a\1\0\1\0\x80\0\0\xFF\x80\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;".b,
      "TGA" => [0, 0, 2, 0, 0, 0, 0, 0, 1, 1, 24, 0, 0, 128, 255].pack("C3v2Cv4C*"),
      "PPM" => "P3\n1 1\n255\n255 128 0\n",
      "PFM" => "PF\n1 1\n-1.0\n#{[2, 0.5, 0].pack("e*")}"
    }.each do |format, file|
      it("reads #{format}") { expect(pixels(described_class.load_from_memory(file))).to eq [[[255, 255, 128, 0]]] }
    end

    it "never crashes on damaged files" do
      random = Random.new(1)
      outcomes = %w[png bmp jpg dds].flat_map do |format|
        file = File.binread("a.#{format}".tap { image.save(_1) })
        Array.new(150) do
          damaged = file.dup.tap { |it| 2.times { it.setbyte(random.rand(it.size), random.rand(256)) } }
          described_class.load_from_memory(damaged).dispose && :loaded
        rescue DXRubyError
          :refused
        end
      end
      expect(outcomes.uniq).to contain_exactly(:loaded, :refused)
    end

    it "does not call initialize" do
      image.save("a.png")
      expect(output_of("class Image; def initialize = raise; end; p Image.load('a.png').width")).to eq "6"
    end
  end

  describe "saving" do
    %w[png bmp dds].each do |format|
      it "keeps a tile's own pixels and alpha in #{format}" do
        tile = image.slice_tiles(2, 2).last.tap { _1[0, 0] = [9, 8, 7, 6] }
        expect(described_class.load("a.#{format}".tap { tile.save(_1) })).to look_like(tile)
      end
    end

    it "leaves the old file when the disk fills up",
       unix: "Windows has no rlimit", unemulated: "qemu-user does not ignore SIGXFSZ" do
      speckled(64, 64).save("new.png")
      File.write("kept.png", "precious")
      script = "trap(:XFSZ, :IGNORE); begin; Image.load('new.png').save('kept.png'); rescue DXRubyError; puts $!; end"
      expect(output_of(script, rlimit_fsize: 100)).to match(/cannot save kept.png: File too large/)
      expect([File.read("kept.png"), Dir.children(".").size]).to eq ["precious", 2]
    end

    it "writes through a link and keeps the file's mode", unix: "Windows has no modes, and links need a privilege" do
      File.write("real.png", "", perm: 0o600)
      File.symlink("real.png", "link.png")
      image.save("link.png")
      expect([File.symlink?("link.png"), File.stat("real.png").mode & 0o777]).to eq [true, 0o600]
      expect(described_class.load("real.png")).to look_like(image)
    end
  end

  it "shrinks an explicit size by its overhang" do
    expect(sketch(described_class.new(4, 1).copy_rect(-1, 0, image, 0, 0, 3, 1), C_DEFAULT)).to eq ["##.."]
  end

  it "copies between tiles of one sheet" do
    left, right = image.slice_tiles(2, 1)
    expect(left.copy_rect(0, 0, right)).to look_like(image.slice(3))
  end

  it "draws one pixel for a tiny circle, and refuses a vast one" do
    expect(sketch(described_class.new(3, 2).circle(1, 1, 0.3, C_RED), C_DEFAULT)).to eq %w[... .#.]
    expect { image.circle_fill(0, 0, 1e9, C_RED) }.to raise_error(DXRubyError, /radius/)
  end

  it "fills a triangle whose corners are at the ends of the integers" do
    far = (2**31) - 1
    expect(image.triangle_fill(-far, -far, far, -far, 0, far, C_RED)).to look_like(described_class.new(6, 4, C_RED))
  end

  it "wraps noise on every axis, below zero too" do
    expect(described_class.perlin_noise(-2.75, -3.5, -4.25, 3, 4,
                                        5)).to eq described_class.perlin_noise(0.25, 0.5, 0.75)
    expect { described_class.perlin_noise(0, 0, 0, 0) }.to raise_error(DXRubyError, /period/)
  end

  it "takes a seed for noise of any size, such as a hash", :once do
    noises = output_of("[7, 7 + (5 << 60), 8].each { Image.perlin_seed(_1); p Image.perlin_noise(0.3, 0.4, 0.7) }")
    expect(noises.split.tally.values).to eq [2, 1]
  end

  it "is collected under the weight of its pixels" do
    GC.start # Earlier examples leave garbage images, which would count towards the peak.
    peak = Array.new(1000) { described_class.new(640, 480) && DXRubyRS.stats[:live_images] }.max
    expect(peak - GC.start.then { DXRubyRS.stats[:live_images] }).to be < 400
  end
end
