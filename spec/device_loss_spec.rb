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

    it "brings a picture back as its last to_image" do
      target.draw(0, 0, image).to_image
      DXRubyRS.lose_device
      expect(render(8, 8) { _1.draw(0, 0, target) }).to look_like(picture)
    end

    it "brings back a picture that has stood for a while" do
      target.draw(0, 0, image).update
      3.times { sleep(0.11).then { render { nil } } }
      DXRubyRS.lose_device
      expect(target.to_image).to look_like(picture)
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
  end

  it "keeps the picture across updates while there is a regenerate_proc" do
    target = RenderTarget.new(3, 1, Pictures::BACKGROUND)
    target.regenerate_proc = -> {}
    expect(sketch(target.draw_pixel(0, 0, C_RED).update.draw_pixel(2, 0, C_RED).to_image)).to eq ["#.#"]
    expect { target.regenerate_proc = 5 }.to raise_error(TypeError)
  end
end
