# frozen_string_literal: true

RSpec.describe "The binding", :once do
  describe "arity", :untyped do
    it "is the original's for every method and alias" do
      # Our `type` is optional, since the content decides the format.
      expect(output_of(<<~RUBY).lines(chomp: true)).to eq ["Sound.loadFromMemory -1", "Sound.load_from_memory -1"]
        require "dxruby/dev"
        require "yaml"
        YAML.load_file(#{"#{__dir__}/fixtures/arities.yml".dump}).each do |label, names_by_arity|
          owner = DXRuby.const_get(label.chop)
          owner = owner.singleton_class if label.end_with?(".")
          names_by_arity.each do |original, names|
            names.split.each do |name|
              arity = owner.instance_method(name).arity
              puts "\#{label}\#{name} \#{arity}" unless arity == original
            end
          end
        end
      RUBY
    end

    it "is 0 and 1 for a shader's accessors" do
      shader = Shader.new(Shader::Core.new(<<~HLSL, level: :float))
        float level; float4 P() : COLOR { return level; } technique { pass { PixelShader = compile ps_2_0 P(); } }
      HLSL
      expect(%i[level level=].map { shader.method(_1).arity }).to eq [0, 1]
    end

    it "is kept to" do
      expect { Input.x(0, 0) }.to raise_error(ArgumentError, "wrong number of arguments (given 2, expected 0..1)")
      expect { Window.resize(1) }.to raise_error(ArgumentError, "wrong number of arguments (given 1, expected 2)")
    end
  end

  it "names the argument that is wrong" do
    expect { Input.set_key_repeat(K_A, 1, "2") }.to raise_error(TypeError, "interval must be a number, not String")
  end

  it "has a writer answer its argument" do
    expect(Input.public_send(:mouse_wheel_pos=, 0.5)).to be 0.5
  end

  it "raises InternalError for a panic, which is none of DXRuby's errors, and goes on" do
    expect(output_of(<<~RUBY)).to eq "[DXRubyRS::InternalError, StandardError]\n1"
      DXRubyRS.const_get(:SelfTest).panic rescue p $!.class.ancestors.take(2)
      p Image.new(1, 1).width
    RUBY
  end

  it "was built with overflow checks, where rake says so", if: ENV.key?("OVERFLOW_CHECKS") do
    expect(output_of("DXRubyRS.const_get(:SelfTest).next_byte(255) rescue puts $!")).to end_with "add with overflow"
  end

  it "calls Ruby code from one file" do
    sources = Dir["#{Scripts::ROOT}/ext/dxruby_rs/src/**/*.rs"]
    callers = sources.select { File.read(_1, encoding: "UTF-8").include?("funcall") }
    expect(callers.map { File.basename(_1) }).to eq ["calls.rs"]
  end

  it "keeps other Ractors out of the methods that it defines after loading", :untyped do
    expect(output_of(<<~RUBY)).to eq "[Ractor::UnsafeError, Ractor::UnsafeError]"
      require "dxruby/dev"
      ractor = Ractor.new do
        [(DXRuby::Vector.new(1) rescue $!.class), (DXRuby::Sprite.allocate.xy rescue $!.class)]
      end
      p ractor.respond_to?(:value) ? ractor.value : ractor.take
    RUBY
  end

  it "lets go of a shader whose method_added raises", unix: "it reads /proc" do
    expect(output_of(<<~RUBY).to_i).to be < 10_000
      hlsl = "float4 P() : COLOR { return 1; } technique { pass { PixelShader = compile ps_2_0 P(); } }"
      core = Shader::Core.new(hlsl, ("a" * 100_000) => :float)
      kind = Class.new(Shader) { def singleton_method_added(_) = throw(:out) }
      kilobytes = -> { GC.start.then { File.read("/proc/self/status")[/VmRSS:\\s*(\\d+)/, 1].to_i } }
      attempts = -> { 300.times { catch(:out) { kind.new(core) } } }
      attempts.call
      before = kilobytes.call
      attempts.call
      p kilobytes.call - before
    RUBY
  end

  it "handles a signal during a wait while another thread is busy, and then waits on" do
    expect(output_of(<<~RUBY)).to eq "[:trapped, :woken, :waited]"
      events = []
      trap(:TERM) { events << :trapped }
      Window.fps = 1
      Window.create
      Thread.new do
        Thread.pass until Thread.main.stop?
        Process.kill(:TERM, $$)
        Thread.pass while events.empty?
        Thread.main.wakeup
        sleep 0.05
        events << :woken
      end
      Window.sync
      p events << :waited
    RUBY
  end

  it "ends on Ctrl-C an update that would take an hour, while another thread waits for input",
     unix: "on Windows it would reach every program of the console" do
    expect(output_of(<<~RUBY)).to eq "interrupted"
      reader, _writer = IO.pipe
      Thread.new { reader.read }
      image = Image.new(2000, 2000, [128, 9, 9, 9])
      target = RenderTarget.new(2000, 2000)
      500_000.times { target.draw_rot(0, 0, image, 10 + _1) }
      begin
        spawn("sleep 0.3; kill -INT \#{$$}")
        target.to_image
      rescue Interrupt
        print "interrupted"
      end
    RUBY
  end

  describe "a stack overflow", :untyped do
    places = { "the main thread" => "run.call", "a Thread" => "Thread.new(&run).join",
               "a Fiber" => "Fiber.new(&run).resume" }
    places.each do |place, start|
      it "through Sprite.update on #{place} is an exception, each time" do
        expect(output_of(<<~RUBY)).to eq "[SystemStackError, SystemStackError]"
          sprite = Class.new(Sprite) { def update = Sprite.update([self]) }.new
          run = proc do
            p(Array.new(2) { begin; sprite.update; rescue SystemStackError => e; e.class; end })
          end
          #{start}
        RUBY
      end
    end

    places.to_a.product(%w[cpu gpu]) do |(place, start), renderer|
      # Ruby's own stack is made too large to give out first. The work is done on the way back from the overflow,
      # at every depth until it has succeeded a few times.
      it "on #{place} leaves the #{renderer} renderer usable" do
        sizes = %w[THREAD FIBER].to_h { ["RUBY_#{_1}_VM_STACK_SIZE", (16 << 20).to_s] }
        # Windows' Ruby takes a margin of 1 MB from a thread with such a stack, and then misjudges where it ends.
        sizes["RUBY_THREAD_MACHINE_STACK_SIZE"] = (2 << 20).to_s if Gem.win_platform?
        expect(output_of(<<~RUBY, env: sizes.merge("DXRUBY_RENDERER" => renderer))).to eq "[true, #{C_RED}]"
          hlsl = "float4 P() : COLOR { return float4(1, 0, 0, 1); } technique { pass { PixelShader = compile ps_2_0 P(); } }"
          work = lambda do
            target = RenderTarget.new(40, 40).draw_font(20, 20, "あ", Font.new(20))
            target.draw_shader(0, 0, Image.new(4, 4), Shader.new(Shader::Core.new(hlsl))).to_image[1, 1]
          end
          refusals = successes = 0
          descend = proc do
            begin
              Image.new(1, 1).instance_exec(&descend)
            rescue SystemStackError
              refusals += 1
            end
            successes += 1 if successes < 3 && work.call
          end
          run = proc { descend.call }
          #{start}
          GC.start
          p [refusals > 0 && successes == 3, work.call]
        RUBY
      end
    end
  end
end
