# frozen_string_literal: true

require "objspace"

RSpec.describe DXRubyRS::Memory do
  def bytes(category, place = :cpu) = described_class.stats.dig(category, place, :bytes)

  # What the block's result adds to a category.
  def growth(*where)
    GC.start
    GC.disable
    before = bytes(*where)
    yield.then { bytes(*where) - before }
  ensure
    GC.enable
  end

  it "counts each kind of resource under its category" do
    expect(growth(:images) { Image.new(100, 100) }).to be_within(100).of(40_000)
    expect(growth(:images) { Image.new(100, 100).dispose }).to eq 0
    expect(growth(:targets, DXRubyRS.renderer) { RenderTarget.new(100, 100).update }).to be_within(100).of(40_000)
    expect(growth(:audio) { SoundEffect.new(1000) { [440, 1] } }).to eq 88_200
    expect(growth(:scene) { Array.new(100) { Sprite.new } }).to be > 14_400
    expect(growth(:shaders) { shader("return uv.xyxy;") }).to be_positive
    expect(growth(:text) { RenderTarget.new(9, 9).draw_font(0, 0, "鬱", Font.new(301)) }).to be > 200_000
    target = RenderTarget.new(1, 1)
    expect(growth(:geometry) { 10_000.times { target.draw_pixel(0, 0, C_RED) } }).to be > 240_000
  end

  it "tells ObjectSpace the truth" do
    sizes = [Image.new(100, 100), RenderTarget.new(100, 100), SoundEffect.new([0] * 20_000)]
    expect(sizes.map { ObjectSpace.memsize_of(_1) }).to all be_between(40_000, 41_000)
  end

  it "shows nothing of an earlier picture in memory that is used again" do
    5.times do
      RenderTarget.new(600, 600, C_RED).draw_box_fill(0, 0, 99, 99, C_BLUE).tap(&:to_image).dispose
      Image.new(600, 600, C_RED).dispose
      expect([Image.new(600, 600), RenderTarget.new(600, 600).to_image].map { _1[9, 9] }).to all eq C_DEFAULT
    end
  end

  it "reports at exit the lines that hold memory and those that allocate in every frame", :untyped, :in_empty_folder do
    File.write("game.rb", <<~RUBY)
      require "dxruby"
      def load_art = Image.new(1000, 1000)
      ART = load_art
      TILES = Image.new(64, 64).slice_tiles(2, 2)
      40.times { Window.draw(0, 0, Image.new(8, 8)); Window.update }
    RUBY
    _, report, = run_ruby("game.rb", env: { "DXRUBY_TRACK_MEMORY" => "1" })
    expect(report).to match(/site\n +400\d{4} +1  DXRuby::Image at game.rb:2:in .*load_art/)
    expect(report).to match(/ 4  DXRuby::Image at game.rb:4/).and match(/every frame:\n.*game.rb:5[^\n]*\n\z/)
  end

  it "collects garbage at the limit, and raises only when that does not help" do
    expect(output_of(<<~RUBY)).to match(/\Amemory is over its limit of 30000000 bytes:\n.*\nimages +28\d{6}.*fine\z/m)
      DXRubyRS::Memory.limit = 30_000_000
      Thread.new { 100.times { Image.new(1000, 1000) } }.join # Its stack keeps none of them.
      kept = []
      begin 100.times { kept << Image.new(1000, 1000) }; rescue DXRubyError => e then puts e.message end
      kept.each(&:dispose)
      puts "fine" if kept.size.between?(6, 7) && Image.new(1000, 1000)
    RUBY
  end

  it "sets memory aside, and refuses nonsense" do
    # Large images allocate no more often than tiny ones, since their pixels too come from the region.
    expect(output_of(<<~RUBY).split.uniq.size).to eq 1
      DXRubyRS::Memory.reserve(permanent: 200 << 20, transient: 16 << 20)
      Array.new(300) { Image.new(1, 1) }.each(&:dispose)
      [1, 512].each do |side|
        before = DXRubyRS::Memory.heap_allocations
        Array.new(150) { Image.new(side, side) }
        p DXRubyRS::Memory.heap_allocations - before
      end
    RUBY
    expect { described_class.reserve(permanent: 1 << 60) }.to raise_error(DXRubyError, /cannot set aside/)
    expect { described_class.reserve(transient: 1 << 70) }.to raise_error(DXRubyError, /cannot set aside/)
    expect { described_class.limit = "1 GB" }.to raise_error(ArgumentError, /Integer/)
  end

  it "lets the GC know of waiting draws, and keeps no image for a frame that never ends", :once do
    expect(output_of(<<~RUBY).split.map(&:to_i)).to all be < 200 << 20
      dot = Image.new(1, 1)
      600.times { RenderTarget.new(4, 4).draw_many(dot, "\\0" * 240_000) && Image.new(640, 480).delayed_dispose }
      puts DXRubyRS::Memory.stats.values_at(:geometry, :images).map { _1.dig(:cpu, :peak) }
    RUBY
  end

  it "gives back what one huge frame took" do
    huge, later = output_of(<<~RUBY).split.map(&:to_i)
      dot = Image.new(1, 1, C_RED)
      [1_000_000, 1].each do |count|
        (count == 1 ? 3 : 1).times { |turn| sleep 2.1 if turn == 1; count.times { Window.draw(0, 0, dot) }; Window.update }
        puts DXRubyRS::Memory.stats.values_at(:geometry, :transient).flat_map(&:values).sum { _1[:bytes] }
      end
    RUBY
    expect([huge, later]).to match [be > 50_000_000, be < 16_000_000]
  end

  it "allocates nothing, in Rust or in Ruby, in a steady frame", :untyped, :once,
     unix: "it needs taskset" do
    expect(output_of(<<~RUBY)).to eq "[0, 0]"
      system("taskset", "-pc", "0", $$.to_s, out: File::NULL, exception: true) # rayon boxes a job for each further core
      image, font, map, text = Image.new(32, 32, [128, 9, 9, 9]), Font.new(20), [[0, 0], [0, nil]], "得点 100"
      tiles = [image]
      kind = Class.new(Sprite) { def update = self.x = (x + 1) % 600; def hit(_other) = nil }
      sprites = Array.new(2000) { kind.new(_1 * 7 % 600, _1 * 13 % 440, image).tap { |s| s.z = s.angle = s.y % 3 } }
      marks = Array.new(2) do
        before = [DXRubyRS::Memory.heap_allocations, GC.stat(:total_allocated_objects)]
        600.times do
          Input.update
          Sprite.update(sprites); Sprite.check(sprites); Sprite.draw(sprites); Sprite.clean(sprites)
          Window.draw_tile(0, 0, map, tiles, 0, 0, 20, 15)
          Window.draw_font(0, 0, text, font)
          Window.update
        end
        [DXRubyRS::Memory.heap_allocations - before[0], GC.stat(:total_allocated_objects) - before[1] - 1]
      end
      p marks.last
    RUBY
  end
end
