# frozen_string_literal: true

RSpec.describe "Native memory", :once do
  prelude = <<~RUBY
    def status(field) = File.read("/proc/self/status")[/\#{field}:\\s+(\\d+)/, 1].to_i << 10
    def pausing(name) = Class.new(Numeric) { define_method(name) { Fiber.yield } }.new
    dot, target = Image.new(1, 1), RenderTarget.new(1, 1)
    crowd = ->(count, kind = Sprite) { Array.new(count) { kind.new(0, 0, dot) } }
  RUBY

  it "goes with a Fiber that is dropped inside any callback", unix: "it reads /proc" do
    growths = output_of(prelude + <<~RUBY).lines.to_h { _1.split(": ") }
      sprites = crowd.call(300, Class.new(Sprite) { def hit(_) = Fiber.yield })
      core = Shader::Core.new("float4 P() : COLOR { return 1; } technique { pass { PixelShader = compile ps_2_0 P(); } }",
                              (1..900).to_h { ["p\#{_1}" * 200, :float] })
      numbers = [0] * 400_000
      {
        hit: -> { Sprite.check(sprites) },
        collision: -> { Sprite.new(0, 0).tap { _1.collision = ([[0, 0]] * 20_000) << [pausing(:to_f), 0] } === sprites },
        draw_many: -> { target.draw_many(dot, numbers + [0, pausing(:to_f)]) },
        create_from_array: -> { Image.create_from_array(500, 500, [pausing(:to_int)] + numbers + numbers + numbers) },
        samples: -> { SoundEffect.new(numbers + [pausing(:to_f)]) },
        tone: -> { SoundEffect.new(10_000) { Fiber.yield } },
        noise: -> { Image.custom_perlin_noise(0, 0, 0, ([[1, 1]] * 60_000) << [pausing(:to_f), 1]) },
        shader: -> { Class.new(Shader) { def singleton_method_added(_) = Fiber.yield }.new(core) },
        transform: -> { RenderTarget.new(500, 500).update.transform(x: 1) { Fiber.yield } }
      }.each do |name, call|
        sizes = Array.new(2) do
          60.times { |turn| Fiber.new(&call).resume.then { GC.start if turn % 10 == 9 } }
          status("VmRSS") + DXRubyRS::Memory.total
        end
        puts "\#{name}: \#{(sizes[1] - sizes[0]) >> 20}"
      end
    RUBY
    expect(growths.transform_values(&:to_i).to_a).to all match [anything, be < 25]
  end

  it "counts towards the GC as a queue grows, with no new resource or update" do
    expect(output_of(prelude + <<~RUBY).to_i).to be < 250 << 20
      targets = Array.new(600) { RenderTarget.new(1, 1) }
      targets.each_index { |i| 17_000.times { targets[i].draw(0, 0, dot) }; targets[i] = nil }
      p DXRubyRS::Memory.stats.dig(:geometry, :cpu, :peak)
    RUBY
  end

  it "is refused at `Memory.limit` before it is taken" do
    *messages, peak = output_of(prelude + <<~RUBY).lines
      sheet = Image.new(2000, 1500)
      DXRubyRS::Memory.limit = 20_000_000
      [-> { Image.new(2000, 2000) }, -> { sheet.dup }, -> { sheet.resize(1900, 1900) }, -> { sheet.slice_tiles(999, 999) },
       -> { RenderTarget.new(2000, 2000).update }, -> { target.draw_many(dot, "\\0" * 3_200_000) },
       -> { loop { target.draw(0, 0, dot) } }].each do |call|
        puts call.call.class
      rescue DXRubyError => e
        puts e.message.lines.first
      end
      p DXRubyRS::Memory.stats.sum { |_, use| use.dig(:cpu, :peak) } - DXRubyRS::Memory.stats.dig(:transient, :cpu, :peak)
    RUBY
    expect([messages, peak.to_i]).to match [[/limit of 20000000/] * 7, be <= 20_000_000]
  end

  it "is not taken by a check that has too many pairs, and a check with many reports each once",
     unix: "it reads /proc" do
    expect(output_of(prelude + <<~RUBY).lines(chomp: true)).to match [/fewer than 33554432/, "true", "639200"]
      before = status("VmHWM")
      Sprite.check(crowd.call(8300)) rescue puts $!.message
      p status("VmHWM") - before < 30 << 20
      hits = 0
      Sprite.check(crowd.call(800, Class.new(Sprite) { define_method(:hit) { hits += 1 } }))
      p hits
    RUBY
  end

  it "runs out in the middle of compiling a shader as an exception", unix: "Windows has no rlimit" do
    macros = (1..16).map { "#define A#{_1} A#{_1 - 1} A#{_1 - 1}\n" }.join
    source = "#define A0 1+1+\n#{macros}#{effect_source("return A16 1;")}"
    expect(output_of(prelude + <<~RUBY)).to match(/not enough memory to expand/)
      Process.setrlimit(:AS, status("VmSize") + (45 << 20))
      Shader::Core.new(#{source.dump}) rescue puts $!.message
    RUBY
  end

  {
    "sprites = crowd.call(1) * 1_000_000" => "Sprite.check(sprites, [])",
    "sprites = [crowd.call(1) * 1000] * 3000" => "Sprite.check(sprites, [])",
    "(sprite = Sprite.new).collision = [[0, 0]] * 1_000_000" => "sprite === []",
    "layers = [[1, 1]] * 3_000_000" => "Image.custom_perlin_noise(0, 0, 0, layers)",
    "text = 'a' * 40_000_000" => "Window.caption = text",
    "source = 'float a;' * 130_000" => "Shader::Core.new(source)",
    # Ruby 4.0 ends the process if its own heap cannot grow, so that is left with free slots.
    "kept = Array.new(2_000_000) { Object.new }.each_slice(2).map(&:first); GC.start" =>
      "kept.each_index { kept[_1] = Sprite.new }"
  }.each do |preparation, call|
    it "runs out in `#{call}` after `#{preparation}` as an exception", unix: "Windows has no rlimit" do
      expect(output_of(prelude + <<~RUBY)).to eq "raised"
        #{preparation}
        Process.setrlimit(:AS, status("VmSize") + (12 << 20), Process::RLIM_INFINITY)
        begin
          #{call}
        rescue DXRubyError, NoMemoryError
          Process.setrlimit(:AS, Process::RLIM_INFINITY)
          print "raised" if Image.new(4, 4)
        end
      RUBY
    end
  end
end
