# frozen_string_literal: true

RSpec.describe Window, :in_empty_folder do
  def frames(count)
    done = 0
    Window.loop { (done += 1) > count ? Window.close : yield(done) }
  end

  it "saves the frame last shown, not the queue" do
    frames(1) { Window.draw_pixel(1, 0, C_RED) }
    Window.draw_pixel(0, 0, C_BLUE).get_screen_shot("shot.png").discard
    expect(pixels(Image.load("shot.png", 0, 0, 2, 1))).to eq [[C_BLACK, C_RED]]
  end

  it "keeps a target's picture through a device loss once it has stood for a frame", :gpu do
    target = RenderTarget.new(2, 2).draw_pixel(1, 1, C_RED).update
    frames(5) { nil }
    Window.test_device_lost
    expect(target.to_image[1, 1]).to eq C_RED
  end

  it "ignores an image that was disposed while it awaited delayed_dispose" do
    expect { frames(1) { Image.new(1, 1).delayed_dispose.dispose } }.not_to raise_error
  end

  it "drops a late frame's draws under frameskip" do
    expect(output_of(<<~RUBY)).to eq "[0, 1]"
      Window.frameskip = true
      Window.create
      p(Array.new(2) { Window.draw_pixel(0, 0, C_RED); sleep 0.05; Window.sync; Window.update; DXRubyRS.stats[:quads] })
    RUBY
  end

  describe "pacing", :once do
    # A busy machine can only make it slower, so only the lower bound is certain.
    it "never runs ahead of Window.fps" do
      [40, 144].each do |fps|
        Window.fps = fps
        time = 0
        frames(11) { time = Window.running_time }
        expect(time).to be >= (10_000.0 / fps) - 0.01
      end
    ensure
      Window.fps = 60
    end

    it "lets other threads run during the wait" do
      expect(output_of(<<~RUBY)).to eq "true"
        ticks = 0
        Window.fps = 10
        Window.create
        Thread.new { loop { sleep 0.001; ticks += 1 } }
        Window.sync
        p ticks > 1
      RUBY
    end

    it "can be interrupted in the wait" do
      expect(output_of(<<~RUBY)).to eq "Interrupt 1"
        Window.fps = 1
        frames = 0
        begin
          Window.loop { frames += 1; Thread.new { sleep 0.05; Process.kill(:INT, $$) } }
        rescue Interrupt
          puts "Interrupt \#{frames}"
        end
      RUBY
    end
  end

  it "runs from at_exit, and does not call back through names that a program replaces", :once do
    expect(output_of(<<~RUBY)).to eq "3"
      module Window
        %i[update sync create draw draw_ex].each { |name| define_singleton_method(name) { |*| raise name.to_s } }
      end
      frames = 0
      at_exit { p frames }
      at_exit { Window.loop { Window.draw_font_ex(0, 0, "a", Font.default); exit if (frames += 1) == 3 } }
    RUBY
  end

  it "draws while a worker makes, uses and collects pictures" do
    work = -> { render { _1.draw(0, 0, Image.new(9, 9, C_RED)) }[0, 0].tap { GC.start } }
    worker = Thread.new { Array.new(20) { work.call } }
    Window.loop { worker.alive? ? Window.draw(0, 0, Image.new(9, 9)) : Window.close }
    expect(worker.value.uniq).to eq [C_RED]
  end

  it "gives the caption back as it was given" do
    caption = ("あ" * 300).encode("Windows-31J")
    expect(Window.tap { _1.caption = caption }.caption).to eq caption
  end

  it "cancels dialogs when headless, and checks their arguments" do
    expect([Window.open_filename([["画像", "*.png;*.jpg"]], "開く"), Window.folder_dialog]).to eq [nil, nil]
    expect { Window.save_filename(["*.png"], "") }.to raise_error(TypeError, /filter/)
  end
end
