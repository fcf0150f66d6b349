# frozen_string_literal: true

RSpec.describe "The display", :window do
  game = "Window.width, Window.height, Window.x, Window.y = 100, 60, 40, 50; Window.loop {}"

  it "has its size in the pixels that a window's is given in", :once, unix: "winit takes this density only on X11" do
    env = LiveGame.environment.merge("WINIT_X11_SCALE_FACTOR" => "2")
    expect(output_of(<<~RUBY, env:)).to eq "[400, 300]\n[[400, 300]]\n[400, 300]"
      p Window.get_current_mode.first(2), Window.get_screen_modes.map { _1.first(2) }.uniq
      Window.create
      p Window.get_current_mode.first(2)
    RUBY
  end

  it "shows the mouse beyond the window's edges", :once do
    LiveGame.play(game) do |live|
      [[30, 20], [300, 200], [-25, -15], [5, 6]].each do |x, y|
        live.xdotool("mousemove", "--window", live.window, "--", x, y)
        expect(live.await("Input.mouse_y if Input.mouse_x == #{x}")).to eq y
      end
      live.ask("Input.set_mouse_pos(150, -10)")
      expect(Array.new(3) { live.ask("[Input.mouse_x, Input.mouse_y]") }).to all eq [150, -10]
    end
  end

  describe "when it goes away", unix: "it needs an X server of the game's own" do
    # What the script prints, and its exit status. `end_display` in it ends the X server.
    def outcome_of(script)
      IO.popen(%w[Xvfb -displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset], err: File::NULL) do |server|
        env = { "DISPLAY" => ":#{server.gets.chomp}", "WAYLAND_DISPLAY" => nil, "DXRUBY_HEADLESS" => nil }
        # The server's output ends when it does.
        helper = "def end_display = Process.kill(:TERM, #{server.pid}).then { IO.new(3).read }"
        output, errors, status = run_ruby("-rdxruby", "-e", helper, "-e", script, env:, 3 => server)
        [output.split, errors, status.exitstatus]
      ensure
        Process.kill(:TERM, server.pid)
      end
    end

    it "ends the loop, so that the game can save" do
      expect(outcome_of(<<~RUBY)).to eq [%w[ended ensure at_exit], "", 0]
        at_exit { puts "at_exit" }
        begin
          frames = 0
          Window.loop { end_display if (frames += 1) == 3 }
          puts "ended"
        ensure
          puts "ensure"
        end
      RUBY
    end

    it "raises in a game that does not heed the request to close, and in any later window" do
      output, errors, status = outcome_of(<<~RUBY)
        frames = 0
        begin
          Window.loop(true) do
            end_display if (frames += 1) == 3
            next unless Input.requested_close?

            puts "asked"
            Window.caption, Window.scale, Window.full_screen = "Really quit?", 2, true
            Input.set_mouse_pos(1, 1)
          end
        rescue DXRubyError
          puts "raised"
        end
        Window.close
        Window.create
      RUBY
      expect([output, status]).to eq [%w[asked raised], 1]
      expect(errors).to match(/the connection to the display has been lost.*DXRubyError/)
    end
  end
end
