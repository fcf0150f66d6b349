# frozen_string_literal: true

RSpec.describe "dxruby_rs/testing", :in_empty_folder, :once do
  def testing(script) = output_of("require 'dxruby_rs/testing'; include DXRubyRS; #{script}")

  it "gives a block and a file the same scripted input, time and luck, each time" do
    body = "$log << [Input.x, Input.key_push?(K_Z), Input.mouse_x, Input.mouse_push?(0), Window.running_time.round]
            Window.draw_font(0, 0, [$log.last, rand, Time.now.to_f.round(3)].inspect, Font.default)"
    File.write("game.rb", "require 'dxruby'; $log = []; Window.loop { #{body} }")
    log = [[0, true, 0, false, 0], [1, false, 7, false, 17], [1, true, 7, true, 33]]
    expect(testing(<<~RUBY)).to eq "#{log}\n1"
      input = { frames: 3, keys: { K_RIGHT => 1.., K_Z => [0, 2] }, mouse: { 1 => [7, 8] }, buttons: { M_LBUTTON => 2 } }
      pictures = Array.new(2) { $log = []; Testing.run(**input) { #{body} } } << Testing.run("game.rb", **input)
      p $log, pictures.map { _1.save("a.png") && File.binread("a.png") }.uniq.size
    RUBY
  end

  it "gives the keys to the IME's queries" do
    expect(testing(<<~RUBY)).to eq "[[[#{K_A}], []], [[#{K_B}], []], [[], [#{K_A}, #{K_B}]], [[], []]]"
      log = []
      Testing.run(frames: 4, keys: { K_A => ..1, K_B => 1 }) { log << [Input::IME.push_keys, Input::IME.release_keys] }
      p log
    RUBY
  end

  it "scripts the wheel, the focus, the window's size and the clipboard, for a block and a file" do
    body = "$log << [Input.mouse_wheel_pos, Window.active?, Input.key_down?(K_A), Window.width, Input.clipboard]
            Input.clipboard = 'mine' if Input.key_release?(K_A)"
    File.write("game.rb", "require 'dxruby'; $log = []; Window.scale_mode = :expand
                           Window.loop { #{body}; File.write('log', $log) }")
    log = [[0, true, true, 640, "set up"], [120, true, true, 640, "猫"], [120, false, false, 90, "猫"],
           [-120, true, true, 90, "mine"]]
    expect(testing(<<~RUBY).lines(chomp: true)).to eq [log.to_s, log.to_s, '[90, 640, "set up"]']
      input = { frames: 4, wheel: { 1 => 120, 3 => -240 }, inactive: 2..2, keys: { K_A => 0.. },
                window: { 2 => [90, 50] }, clipboard: { 1 => "猫" } }
      $log, Window.scale_mode, Input.clipboard = [], :expand, "set up"
      picture = Testing.run(**input) { #{body} }
      Testing.run("game.rb", **input)
      puts $log.inspect, File.read("log"), [picture.width, Window.width, Input.clipboard].inspect
    RUBY
  end

  it "scripts every button of either pad" do
    expect(testing(<<~RUBY)).to eq "true\n[2, 1, 9000, true]"
      buttons, seen = (0..P_R_DOWN).to_a, []
      Testing.run(frames: buttons.size, pads: buttons.zip(buttons).to_h) { seen << Input.pads }
      p seen == buttons.zip
      Testing.run(frames: 1, pads: [{ P_BUTTON0 => 0 }, { P_D_RIGHT => 0 }]) do
        p [Input.pad_num, Input.x(1), Input.pad_pov(1), Input.key_push?(K_Z)]
      end
    RUBY
  end

  it "names the option that it cannot follow" do
    options = [{ whel: {} }, { wheel: 120 }, { wheel: { 1..2 => 1 } }, { pads: { 99 => 1 } }, { pads: 1 },
               { inactive: "4" }, { window: { 0 => [0, 9] } }, { clipboard: { 0 => 1 } }]
    errors = testing("#{options}.each { |input| Testing.run(frames: 1, **input) {} rescue p $! }").lines
    expect(errors).to match(options.map { /ArgumentError.*#{_1.keys.first}/ })
  end

  it "keeps what the test has set up, and nothing of an earlier run" do
    expect(testing(<<~RUBY)).to eq "[32, 1, true]"
      def state = [Window.width, Window.bgcolor, Window.ox, Window.caption, Window.mag_filter, Window.created?, Input.x,
                   Input.mouse_x, Input.mouse_wheel_pos, Input::IME.enabled?, Font.default, Window.after_call.keys]
      def observed
        log = [state]
        picture = Testing.run(frames: 3, keys: { K_Z => 0.. }) do
          log << [state, Input.key_push?(K_Z), Input.pad_down?(P_BUTTON0), Window.running_time, rand,
                  Process.clock_gettime(Process::CLOCK_MONOTONIC)]
        end
        [log, picture[0, 0]]
      end
      srand(7)
      numbers = Array.new(2000) { rand }
      srand(7)
      Window.width = 32
      runs = Array.new(4) do |round|
        observed.tap do
          raise "rand is elsewhere" unless Array.new(500) { rand } == numbers[500 * round, 500]
          Testing.run(frames: 2, keys: { K_RIGHT => 0.. }, mouse: { 0 => [5, 5] }) do |frame|
            Window.resize(9, 9)
            Window.bgcolor, Window.ox, Window.caption, Window.mag_filter, Window.fps = C_RED, 1, "a", TEXF_POINT, 9
            Input.mouse_wheel_pos, Input::IME.enable, Font.default, Window.after_call[:a] = 9, true, Font.new(9), -> {}
            Input.set_repeat(1, 1).set_config(P_BUTTON1, K_Z)
            Window.draw_box_fill(0, 0, 5, 5, C_BLUE).then { Window.decide }
            raise IOError if frame == round
          end
        rescue IOError
          nil
        end
      end
      p [Window.width, runs.uniq.size, runs[0][1] == C_BLACK]
    RUBY
  end

  it "runs a file under --compat if asked, and lets it end early" do
    File.write("game.rb", "require 'dxruby'; Window.bgcolor = C_RED; open('GAME.RB')
                           Window.loop { exit if Input.x > 0 }")
    expect(testing("p Testing.run('game.rb', frames: 9, compat: true, keys: { K_RIGHT => 3 })[0, 0]")).to eq C_RED.to_s
  end

  it "reports a game that fails" do
    File.write("game.rb", "raise 'lost'")
    expect(testing("Testing.run('game.rb', frames: 1) rescue puts $!.message")).to match(/game.rb:1.*lost/)
  end

  it "compares pictures within a tolerance, and leaves evidence of a mismatch" do
    Image.new(3, 1, [100, 0, 0]).save("stored.png")
    expected = ["true\n", "true\n", /no new.png yet/, /is 1 x 1, but/, /\A1 pixels differ/]
    expect(testing(<<~RUBY).lines).to match expected
      include Testing::Matchers
      near, far = Image.new(3, 1, [102, 0, 0]), Image.new(3, 1, [100, 0, 0]).tap { _1[1, 0] = [103, 0, 0] }
      p match_picture("stored.png").matches?(near), match_picture("stored.png", outliers: 1).matches?(far)
      [["new.png", near], ["stored.png", Image.new(1, 1)], ["stored.png", far]].each do |path, picture|
        match_picture(path).then { puts _1.failure_message unless _1.matches?(picture) }
      end
    RUBY
    expect(pixels(Image.load("stored.diff.png"))).to eq [[C_BLACK, C_MAGENTA, C_BLACK]]
    expect(Image.load("stored.actual.png")[1, 0]).to eq [255, 103, 0, 0]
  end

  it "asserts for Minitest" do
    Image.new(1, 1, C_RED).save("red.png")
    output, = run_ruby("-rrubygems", "-rminitest/autorun", "-rdxruby_rs/testing", "-e", <<~RUBY)
      class Pictures < Minitest::Test
        def test_same = assert_picture("red.png", RenderTarget.new(1, 1, C_RED))
        def test_other = assert_picture("red.png", Image.new(1, 1, C_BLUE))
      end
    RUBY
    expect(output).to include("1 pixels differ", "2 assertions, 1 failures")
  end
end
