# frozen_string_literal: true

RSpec.describe "A window of another size", :in_empty_folder, :window do
  include TheCommand

  # Stripes of one pixel, which any smoothing or unevenness shows up, and a red pixel in the far corner.
  def game(setup) = <<~RUBY
    Window.resize(100, 60)
    Window.x = Window.y = 0
    Window.resizable = true
    Window.bgcolor = C_BLUE
    #{setup}
    Window.loop do
      0.step(Window.width, 2) { Window.draw_line(_1, 0, _1, 9, C_WHITE) }
      Window.draw_pixel(Window.width - 1, Window.height - 1, C_RED)
    end
  RUBY

  def resize(live, *size) = live.xdotool("windowsize", "--sync", live.window, *size)
  def size_of(image) = [image.width, image.height]
  def colours(image, row) = pixels(image.slice(0, row, image.width, 1)).first
  def hints(live) = live.x_tool("xprop", "-id", live.window, "WM_NORMAL_HINTS")

  def mouse_at(live, *place)
    live.xdotool("mousemove", "--sync", "--window", live.window, *place)
    8.times { live.ask("nil") }
    live.ask("[Input.mouse_x, Input.mouse_y]")
  end

  it "fits the picture between bars, stretched by mag_filter, and the mouse follows" do
    LiveGame.play(game("")) do |live|
      resize(live, 250, 250)
      screen = live.screen
      expect([49, 199, 200].map { screen[249, _1] }).to eq [C_BLACK, C_RED, C_BLACK]
      expect(colours(screen, 55).uniq.size).to be > 2
      live.ask("Window.mag_filter = TEXF_POINT")
      expect(colours(live.screen, 55).uniq).to eq [C_WHITE, C_BLUE]
      expect([mouse_at(live, 125, 100), mouse_at(live, 249, 49)]).to eq [[50, 20], [99, -1]]
      expect(live.ask("[Window.width, Window.height, Window.scale_mode]")).to eq [100, 60, "fit"]
    end
  end

  it "keeps to whole multiples under :integer, and shrinks where there is none" do
    LiveGame.play(game("Window.scale_mode = :integer")) do |live|
      resize(live, 350, 250)
      bar = [C_BLACK] * 25
      expect(colours(live.screen, 35)).to eq bar + ((([C_WHITE] * 3) + ([C_BLUE] * 3)) * 50) + bar
      expect([mouse_at(live, 25, 35), mouse_at(live, 324, 214)]).to eq [[0, 0], [99, 59]]
      resize(live, 50, 100)
      expect(mouse_at(live, 25, 50)).to eq [50, 30]
    end
  end

  it "gives the picture the window's size under :expand, at its scale" do
    LiveGame.play(game("Window.scale_mode = :expand; Window.scale = 2")) do |live|
      resize(live, 401, 300)
      screen = live.screen
      expect(live.ask("[Window.width, Window.height]")).to eq [200, 150]
      expect(colours(screen, 0)).to eq ([C_WHITE, C_WHITE, C_BLUE, C_BLUE] * 100) + [C_BLACK]
      expect([screen[399, 299], mouse_at(live, 333, 222)]).to eq [C_RED, [333, 222]]
      expect(live.ask("Window.scale_mode = :fit; Window.width")).to eq 100
      expect(live.ask("Window.scale_mode = :expand; Window.width")).to eq 200
      live.ask("$widths = []; Window.before_call[:log] = -> { $widths << Window.width }; Window.resize(100, 60)")
      expect([size_of(live.screen), live.ask("$widths.uniq")]).to eq [[200, 120], [100]]
    end
  end

  it "expands in logical pixels on a HiDPI display", :once, unix: "it sets the scale of X11" do
    LiveGame.play(game("Window.scale_mode = :expand"), env: { "WINIT_X11_SCALE_FACTOR" => "2" }) do |live|
      resize(live, 400, 300)
      expect([mouse_at(live, 301, 201), live.ask("[Window.width, Window.height]")]).to eq [[150, 100], [200, 150]]
    end
  end

  it "takes a new scale while it is open, but not the same one again" do
    LiveGame.play(game("")) do |live|
      live.ask("Window.scale = 3")
      expect([size_of(live.screen), mouse_at(live, 150, 90)]).to eq [[300, 180], [150, 90]]
      resize(live, 400, 240)
      live.ask("Window.scale = 3")
      expect([size_of(live.screen), mouse_at(live, 200, 120)]).to eq [[400, 240], [150, 90]]
      expect(live.ask("(Window.scale = 1e6) rescue [$!.class, Window.scale]")).to eq ["DXRuby::DXRubyError", 3]
    end
  end

  it "tells the window manager whether it may be resized", :once do
    LiveGame.play(game("")) do |live|
      expect(live.window.then { hints(live) }).not_to include "maximum size"
      expect(live.ask("Window.scale = 2; Window.resizable = false; Window.resizable?")).to be false
      expect(live.screen.then { hints(live) }).to include "maximum size: 200 by 120"
      live.ask("Window.resizable = true")
      expect(live.screen.then { hints(live) }).not_to include "maximum size"
    end
  end

  it "refuses an unknown mode", :once, window: false do
    [:stretch, "fit", nil].each do |mode|
      expect { Window.scale_mode = mode }.to raise_error(ArgumentError, /:fit, :integer or :expand/)
    end
    expect([Window.scale_mode, Window.resizable]).to eq [:fit, false]
  end

  it "is replayed exactly, with no window and in one that keeps its first size" do
    log = "sizes = []; Window.before_call[:log] = -> { sizes |= [Window.width] }; at_exit { p sizes }"
    File.write("game.rb", LiveGame::PROGRAM + game("Window.scale_mode = :expand; #{log}")
      .sub("Window.loop do", "Window.loop do\n  break if Window.width == 77"))
    LiveGame.command("game.rb", "--record", "run.dxrec") do |live|
      resize(live, 300, 200)
      live.await("Window.width == 300")
      resize(live, 77, 77)
      expect(live.await_end).to eq "[100, 300, 77]\n"
    end
    File.write("game.rb", File.read("game.rb").sub(/^Window.after_call.*/, ""))
    [dxruby("game.rb", "--replay", "run.dxrec", "--headless"),
     dxruby("game.rb", "--replay", "run.dxrec", env: LiveGame.environment)].each do |replay|
      expect(replay).to match ["[100, 300, 77]\n", "", be_success]
    end
  end

  it "keeps its size through a restart under --watch", :once do
    File.write("game.rb", LiveGame::PROGRAM + game("Window.scale_mode = :expand; version = 1"))
    LiveGame.command("game.rb", "--watch") do |live|
      resize(live, 300, 200)
      live.await("Window.width == 300")
      frames = live.ask("Window.running_time")
      File.write("game.rb", File.read("game.rb").sub("version = 1", "version = 2; puts :restarted"))
      expect(live.line).to eq "restarted\n"
      live.await("Window.running_time > #{frames + 1500}")
      expect(live.ask("[Window.width, Window.height]")).to eq [300, 200]
    end
  end
end
