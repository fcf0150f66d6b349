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

  it "draws in a child forked before or after first use, and in the parent afterwards" do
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

  it "refuses another Ractor" do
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

  it "keeps the old file when the disk fills", :in_empty_folder do
    File.write("old.bmp", "old")
    script = "trap('XFSZ', 'IGNORE'); Image.new(999, 999).save('old.bmp') rescue puts $!.message"
    expect(output_of(script, rlimit_fsize: 100_000)).to eq "cannot save old.bmp: File too large"
    expect([Dir.children("."), File.read("old.bmp")]).to eq [["old.bmp"], "old"]
  end

  it "raises when the address space runs out, and carries on", :once, :in_empty_folder do
    header = ["IHDR", 60_000, 60_000, 8, 6, 0, 0, 0].pack("a4N2C5")
    File.binwrite("bomb.png", ["\x89PNG\r\n\x1a\n", 13, header, Zlib.crc32(header), 9, "IDAT"].pack("a*Na*N2a4"))
    expected = [/bomb.png.*60000 x 60000/, /memory/, /memory/, /waiting/, "4"]
    expect(output_of(<<~RUBY, rlimit_as: 1 << 30).lines).to match expected
      dot, kept = Image.new(1, 1), []
      [-> { Image.load("bomb.png") }, -> { RenderTarget.new(16_384, 16_384).to_image },
       -> { loop { kept << Image.new(8192, 8192) } },
       -> { kept.each(&:dispose); DXRubyRS.stats; RenderTarget.new(1, 1).then { |t| loop { t.draw(0, 0, dot) } } }]
        .each { |work| work.call rescue puts $!.message }
      p RenderTarget.new(4, 4).to_image.width
    RUBY
  end
end
