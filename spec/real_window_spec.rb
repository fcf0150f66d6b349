# frozen_string_literal: true

RSpec.describe "A real window", :window do
  scene = <<~RUBY
    it.draw_ex(9, 4, Image.new(30, 20, [200, 250, 120, 30]), angle: 25).draw_circle_fill(70, 30, 14, [128, 0, 255, 90])
    it.draw_font(2, 40, "窓 window", Font.new(16)).draw_ex(80, 2, Image.new(5, 5, [9, 255, 0, 0]), blend: :none)
  RUBY
  game = <<~RUBY
    Window.width, Window.height, Window.bgcolor, Window.x, Window.y = 100, 60, [30, 60, 90], 40, 50
    $log = []
    Window.loop do |it|
      #{scene}
      $log.concat((0..255).select { Input.key_push?(_1) }, (0..255).select { Input.key_release?(_1) }.map(&:-@))
      $log.concat(%w[left right middle].select.with_index { Input.mouse_push?(_2) })
      ($text ||= +"") << Input::IME.get_string
    end
    puts "closed"
  RUBY

  let(:picture) do
    drawn = render(100, 60) { |it| binding.tap { _1.local_variable_set(:it, it) }.eval(scene) }
    Image.create_from_array(100, 60, pixels(drawn).flatten(1).flat_map { [255, *_1.drop(1)] })
  end

  def doubled(image)
    rows = pixels(image).flat_map { |row| [row.zip(row)] * 2 }
    Image.create_from_array(image.width * 2, image.height * 2, rows.flatten)
  end

  it "shows the same pixels as an opaque target, also after a device loss" do
    LiveGame.play(game) do |live|
      expect(live.screen).to look_like(picture)
      losses = live.ask("Window.test_device_lost; DXRubyRS.stats[:device_losses]")
      expect(losses).to eq DXRubyRS.renderer == :gpu ? 1 : 0
      expect(live.screen).to look_like(picture)
      live.ask("DXRubyRS.lose_device")
      expect(live.screen).to look_like(picture)
    end
  end

  it "is stretched by scale, with the mouse in window pixels" do
    LiveGame.play("Window.scale = 2; #{game}") do |live|
      expect(live.screen).to look_like(doubled(picture))
      live.xdotool("mousemove", "--window", live.window, 150, 101)
      expect(live.await("[Input.mouse_x, Input.mouse_y] if Input.mouse_x == 150")).to eq [150, 101]
    end
  end

  it "keeps sizes and the mouse logical on a HiDPI display", unix: "it sets the scale of X11" do
    LiveGame.play(game, env: { "WINIT_X11_SCALE_FACTOR" => "2" }) do |live|
      expect(live.screen).to look_like(doubled(picture))
      live.xdotool("mousemove", "--window", live.window, 83, 41)
      expect(live.await("[Window.width, Input.mouse_y] if Input.mouse_x == 41")).to eq [100, 20]
    end
  end

  it "can be resized, hidden and shown while it runs" do
    LiveGame.play(game) do |live|
      live.ask("Window.resize(50, 30)")
      live.xdotool("windowunmap", "--sync", live.window)
      5.times { live.ask("nil") }
      live.xdotool("windowmap", "--sync", live.window)
      expect(live.screen).to look_like(picture.slice(0, 0, 50, 30), tolerance: 1)
    end
  end

  it "ends the loop when it is taken away" do
    LiveGame.play(game) do |live|
      live.take_window_away
      expect(live.line).to eq "closed\n"
    end
  end

  it "hears keys by position, clicks, the wheel and text" do
    LiveGame.play(game) do |live|
      live.focus
      live.xdotool("key", "--delay", 0, "z")
      expect(live.await("$log.slice!(0..) if $log.size == 2")).to eq [K_Z, -K_Z]
      live.xdotool("keydown", "Left")
      expect(live.await("[Input.x, Input.keys, Input.pad_down?(P_LEFT)] if Input.x != 0")).to eq [-1, [K_LEFT], true]
      live.xdotool("keyup", "Left", "mousemove", "--window", live.window, 7, 9, "click", 3, "click", 4, "click", 1)
      expect(live.await("$log.grep(String) if $log.include?('left')")).to match_array %w[right left]
      expect(live.ask("[Input.mouse_x, Input.mouse_y, Input.mouse_wheel_pos]")).to eq [7, 9, 120]
      live.xdotool("type", "Hi!")
      expect(live.await("$text if $text.end_with?('!')")).to eq "zHi!"
    end
  end

  it "takes its caption in any encoding, and its place", :once do
    LiveGame.play("Window.caption = 'ゲーム'.encode('Windows-31J'); #{game}") do |live|
      report = live.xdotool("getwindowname", live.window, "getwindowgeometry", live.window)
      expect(report).to include("ゲーム", "Geometry: 100x60")
      # Windows counts its frame and title bar, even with no window manager to draw them.
      place = Gem.win_platform? ? [be_between(40, 48), be_between(50, 82)] : [40, 50]
      expect(report.match(/Position: (\d+),(\d+)/).captures.map(&:to_i)).to match place
    end
  end

  it "runs in a Thread, closes and opens again" do
    expect(output_of(<<~RUBY, env: LiveGame.environment)).to eq "[800, 600]\n3"
      p Window.get_current_mode.first(2)
      frames = 0
      play = -> { Window.loop { frames += 1; Window.update; Window.close } }
      Thread.new(&play).join
      2.times { play.call }
      p frames
    RUBY
  end

  it "keeps every picture, in silence, as the auto renderer tries for a GPU", :once do
    env = LiveGame.environment.merge("DXRUBY_RENDERER" => "auto", "XDG_RUNTIME_DIR" => nil, "NODEVICE_SELECT" => nil)
    output, errors, = run_ruby("-e", <<~RUBY, env:)
      require "dxruby"
      kept = RenderTarget.new(3, 1).tap { _1.auto_clear = false }
      renderers = [C_RED, C_GREEN, C_BLUE].each_with_index.map do |color, x|
        kept.draw_pixel(x, 0, color).update
        DXRubyRS.renderer.tap { Window.loop { Window.draw(0, 0, kept); Window.update; Window.close } }
      end
      p renderers, Array.new(3) { kept.to_image[_1, 0] }, DXRubyRS.stats[:device_losses]
    RUBY
    later = output_of("print DXRubyRS.adapter.last ? :cpu : :gpu", env:).to_sym
    expect([output, errors]).to eq ["#{[:cpu, later, later]}\n#{[C_RED, C_GREEN, C_BLUE]}\n0\n", ""]
  end

  it "is refused with advice where there is no display", :once, unix: "Windows always has a display" do
    env = { "DISPLAY" => nil, "WAYLAND_DISPLAY" => nil, "DXRUBY_HEADLESS" => nil }
    advice = output_of("2.times { Window.create rescue puts $!.inspect }", env:).lines
    expect(advice).to match [/DXRubyError.*DXRUBY_HEADLESS=1/] * 2
  end
end
