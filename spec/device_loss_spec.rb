# frozen_string_literal: true

RSpec.describe "The registry of targets" do
  def live_targets = DXRubyRS.stats[:live_targets]

  it "loses a target that is disposed" do
    GC.disable
    target = nil
    expect { target = RenderTarget.new(1, 1).resize(2, 2) }.to change { live_targets }.by(1)
    expect { target.dispose }.to change { live_targets }.by(-1)
  ensure
    GC.enable
  end

  it "shrinks after a collection" do
    targets = Array.new(200) { RenderTarget.new(4, 4).update.tap { |it| it.regenerate_proc = -> { it.update } } }
    full = live_targets
    targets.clear
    GC.start
    expect(live_targets).to be < full - 150
  end

  context "when the device is lost", :gpu do
    let(:image) { speckled(4, 4) }
    let(:target) { RenderTarget.new(8, 8, Pictures::BACKGROUND) }
    let(:picture) { Image.new(8, 8, Pictures::BACKGROUND).copy_rect(0, 0, image) }

    def losses = DXRubyRS.stats[:device_losses]

    it "draws on, wherever among the draws it happens, 100 times over" do
      expected = picture.dup.copy_rect(4, 4, image)
      steps = [-> { target.draw(0, 0, image) }, -> { target.draw(4, 4, image) }]
      expect do
        100.times do |round|
          steps.dup.insert(round % 3, -> { DXRubyRS.lose_device }).each(&:call)
          expect(target.to_image).to look_like(expected)
        end
      end.to change { losses }.by(100)
      expect(DXRubyRS.renderer).to eq :gpu
    end

    it "notices with work still in flight" do
      busy = RenderTarget.new(640, 480)
      3000.times { busy.draw_scale(0, 0, image, 20, 20, 0, 0) }
      busy.update
      DXRubyRS.lose_device
      expect(target.draw(0, 0, image).to_image).to look_like(picture)
    end

    it "keeps a picture that was just updated, whatever has since happened to its sources" do
      expected = picture
      inner = RenderTarget.new(4, 4).draw(0, 0, image)
      target.draw(0, 0, inner).update
      inner.clear.dispose
      image.fill(C_RED).dispose
      DXRubyRS.lose_device
      expect(render(8, 8) { _1.draw(0, 0, target) }).to look_like(expected)
    end

    it "keeps the last frame", :in_empty_folder do
      Window.draw_pixel(0, 0, C_RED).update
      Window.test_device_lost
      expect(Window.get_screen_shot("shot.png") && Image.load("shot.png")[0, 0]).to eq C_RED
    end

    it "gives the cpu renderer's pictures after any history" do
      history = lambda { |on|
        run_ruby("#{__dir__}/fixtures/random_history.rb", *"1".."25", env: { "DXRUBY_RENDERER" => on })
      }
      (on_cpu,), (on_gpu, errors, status) = %w[cpu gpu].map(&history)
      expect(status).to be_success, errors
      expect(on_cpu.lines.uniq.size).to be > 150
      expect(on_gpu.lines).to eq on_cpu.lines
    end

    it "keeps the journal counted and bounded, and loses no paint" do
      peak, painted = output_of(<<~RUBY).split.map(&:to_i)
        canvas = RenderTarget.new(600, 1).tap { _1.auto_clear = false }
        brush = Image.new(1024, 1024)
        600.times do |x|
          canvas.draw(x, 0, x < 100 ? brush.line(0, 0, 0, 0, C_RED) : Image.new(1, 1, C_RED)).update
          DXRubyRS.lose_device if x % 270 == 269
        end
        picture = canvas.to_image
        puts DXRubyRS::Memory.stats.dig(:journal, :cpu, :peak), (0...600).count { picture[_1, 0] == C_RED }
      RUBY
      expect([peak, painted]).to match [be_between(32 << 20, 80 << 20), 600]
    end

    it "brings a cleared target back as its background" do
      target.draw(0, 0, image).to_image
      target.clear
      DXRubyRS.lose_device
      expect(target.to_image).to look_like(Image.new(8, 8, Pictures::BACKGROUND))
    end

    it "runs regenerate_proc once, beneath the draws that were waiting" do
      calls = 0
      target.update.regenerate_proc = -> { target.draw(0, 0, image).then { calls += 1 } }
      target.draw(2, 2, image)
      DXRubyRS.lose_device
      expect(target.to_image).to look_like(picture.copy_rect(2, 2, image))
      expect(calls).to eq 1
    ensure
      target.dispose
    end

    it "starts regenerate_proc from the background, after the procs of the targets that it draws" do
      inner = RenderTarget.new(4, 4)
      target.draw_pixel(7, 7, C_RED).update.regenerate_proc = -> { target.draw(0, 0, inner) }
      inner.regenerate_proc = -> { inner.draw(0, 0, image) }
      DXRubyRS.lose_device
      expect(target.to_image).to look_like(picture)
    ensure
      [target, inner].each(&:dispose)
    end

    it "raises a proc's error from its own target alone, and once" do
      broken = RenderTarget.new(1, 1).tap { _1.regenerate_proc = -> { raise IOError } }
      target.regenerate_proc = -> { target.draw(0, 0, broken).draw(0, 0, image) }
      DXRubyRS.lose_device
      expect(target.to_image).to look_like(picture)
      expect { broken.draw_pixel(0, 0, C_RED).update }.to raise_error(IOError)
      expect(broken.to_image[0, 0]).to eq C_RED
    ensure
      [target, broken].each(&:dispose)
    end
  end

  it "draws pictures past a GPU's limit, on one another and on small ones" do
    tall = RenderTarget.new(4, 32_767).draw(0, 32_766, RenderTarget.new(1, 1, C_RED).draw_pixel(1, 1, C_BLUE))
    expect(render(1, 1) { _1.draw(0, -32_766, tall) }[0, 0]).to eq C_RED
  end

  it "keeps the picture across updates while there is a regenerate_proc" do
    target = RenderTarget.new(3, 1, Pictures::BACKGROUND)
    target.regenerate_proc = -> {}
    expect(sketch(target.draw_pixel(0, 0, C_RED).update.draw_pixel(2, 0, C_RED).to_image)).to eq ["#.#"]
    expect { target.regenerate_proc = 5 }.to raise_error(TypeError)
  end
end
