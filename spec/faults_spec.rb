# frozen_string_literal: true

require "timeout"
require "zlib"

RSpec.describe "Faults" do
  it "lets threads draw at once" do
    colors = Array.new(6) { [255, _1 * 40, 0, 0] }
    threads = colors.map do |color|
      Thread.new { Array.new(40) { render(16, 16) { _1.draw(0, 0, Image.new(16, 16, color)) }[8, 8] }.uniq }
    end
    expect(threads.flat_map(&:value)).to eq colors
  end

  {
    "Timeout" => "begin Timeout.timeout(0.1, &wait); rescue Timeout::Error; end",
    "Thread#kill" => "Thread.new(&wait).tap { sleep 0.1 }.kill.join",
    "Ctrl-C" => "begin Thread.new { sleep 0.1; Process.kill(:INT, $$) }; wait.call; rescue Interrupt; end"
  }.each do |name, interruption|
    it "carries on after #{name} inside each wait" do
      expect(output_of(<<~RUBY)).to eq C_RED.inspect
        require "timeout"
        trap("INT", "DEFAULT")
        Window.fps = 1
        target = RenderTarget.new(512, 512, C_RED)
        [proc { Window.loop {} }, proc { loop { target.draw_pixel(0, 0, C_BLUE).to_image } }].each { |wait| #{interruption} }
        p target.draw_pixel(0, 0, C_BLUE).to_image[5, 5]
      RUBY
    end
  end

  it "draws in a child forked before or after first use, and in the parent afterwards", unix: "Windows has no fork" do
    expect(output_of(<<~RUBY).lines.map(&:chomp)).to eq [C_RED.inspect] * 3
      draw = lambda do
        target, image = RenderTarget.new(640, 480), Image.new(200, 200, C_RED)
        300.times { target.draw(0, _1, image) }
        p target.to_image[5, 300]
        $stdout.flush
      end
      Process.wait(fork(&draw))
      draw.call
      Process.wait(fork(&draw))
    RUBY
  end

  it "frees an inherited target as a child's first act", unix: "Windows has no fork" do
    expect(output_of(<<~RUBY)).to eq C_BLUE.inspect
      target = RenderTarget.new(9, 9).update
      Process.wait(fork { target.dispose; p RenderTarget.new(1, 1, C_BLUE).to_image[0, 0] })
    RUBY
  end

  it "refuses another Ractor", :untyped do
    expect(output_of(<<~RUBY)).to eq "Ractor::UnsafeError"
      ractor = Ractor.new { DXRuby::Image.new(1, 1) rescue $!.class }
      p ractor.respond_to?(:value) ? ractor.value : ractor.take
    RUBY
  end

  it "exits with work in flight" do
    expect(output_of(<<~RUBY)).to eq "done"
      Thread.new { loop { RenderTarget.new(999, 999).draw_circle_fill(0, 0, 900, C_RED).to_image } }
      SoundEffect.new(5000) { [440, 9] }.play
      sleep 0.2
      print "done"
    RUBY
  end

  it "keeps the old file when the disk fills", :in_empty_folder, unix: "Windows has no rlimit" do
    File.write("old.bmp", "old")
    script = "trap('XFSZ', 'IGNORE'); Image.new(999, 999).save('old.bmp') rescue puts $!.message"
    expect(output_of(script, rlimit_fsize: 100_000)).to eq "cannot save old.bmp: File too large"
    expect([Dir.children("."), File.read("old.bmp")]).to eq [["old.bmp"], "old"]
  end

  describe "with little address space", :once, :in_empty_folder, unix: "Windows has no rlimit" do
    before do
      { "vast.png" => [60_000, 8], "deep.png" => [17_000, 16], "large.png" => [16_000, 8] }.each do |name, (side, bits)|
        header = ["IHDR", side, side, bits, 6, 0, 0, 0].pack("a4N2C5")
        File.binwrite(name, ["\x89PNG\r\n\x1a\n", 13, header, Zlib.crc32(header), 9, "IDAT"].pack("a*Na*N2a4"))
      end
    end

    {
      "Image.load('vast.png')" => /vast.png.*60000 x 60000/, "Image.load('deep.png')" => /number of pixels/,
      "Image.load('large.png')" => /not enough memory/, "loop { kept << Image.new(8192, 8192) }" => /not enough memory/,
      "RenderTarget.new(16_384, 16_384).to_image" => /not enough memory/,
      "loop { kept << SoundEffect.new(3_600_000, 0, 1) { [1, 1] } }" => /not enough memory/,
      "loop { target.draw(0, 0, dot) }" => /draws waiting/,
      "loop { kept << target.dup; 4_000_000.times { kept.last.draw_rot(0, 0, dot, 5) } }" => /not enough memory/,
      "4_000_000.times { target.draw_rot(0, 0, dot, 5, 0, 0, rand) }; target.update" => /not enough memory/
    }.each do |work, message|
      it "refuses `#{work}`, and carries on" do
        expect(output_of(<<~RUBY, rlimit_as: 800 << 20).lines).to match [message, "4"]
          target, dot, kept = RenderTarget.new(1, 1), Image.new(1, 1), []
          begin #{work}; rescue DXRubyError => e then puts e.message end
          kept.each(&:dispose)
          p RenderTarget.new(4, 4).to_image.width
        RUBY
      end
    end
  end

  it "draws the same text, effect and nested targets after a loss, also if no device reopens", :gpu do
    expect(output_of(<<~RUBY)).to eq "[:gpu, :gpu, :cpu]\ntrue\ntrue"
      effect = Shader.new(Shader::Core.new(#{effect_source("return tex2D(Samp0, uv).gbra;").inspect}))
      inner, outer = RenderTarget.new(40, 20, C_BLUE), RenderTarget.new(40, 20)
      results = Array.new(3) do |turn|
        inner.draw_font(0, 0, "得点", Font.new(20))
        ENV["WGPU_BACKEND"] = "metal" if turn == 2
        DXRubyRS.lose_device if turn.positive?
        picture = outer.draw_shader(0, 0, inner, effect).to_image
        [DXRubyRS.renderer, (0...800).flat_map { picture[_1 % 40, _1 / 40] }]
      end
      levels = results.map(&:last).transpose
      p results.map(&:first), levels.uniq.size > 20, levels.map { _1.max - _1.min }.max <= 1
    RUBY
  end
end
