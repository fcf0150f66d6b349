# frozen_string_literal: true

require "json"
require "zlib"

RSpec.describe "Record and replay", :in_empty_folder do
  include TheCommand

  let(:wanderer) { <<~RUBY }
    require "dxruby"
    luck, start, x = Random.new, Time.now, 0
    Window.loop do
      x += Input.x
      Window.draw_box_fill(x, 0, x + 9, 9, [rand(256), luck.rand(256), 9])
      Window.draw_font(0, 20, [Time.now - start, Window.running_time, Window.real_fps, Input.mouse_x].inspect, Font.default)
      Process.kill(:KILL, $$) if Input.key_push?(K_X)
    end
  RUBY

  def fixture(name) = "#{__dir__}/fixtures/#{name}.dxrec"
  def lines_of(path) = Zlib.gunzip(File.binread(path)).lines.map { JSON.parse(_1) }
  def unfinished_lines_of(path) = Zlib::Inflate.new(Zlib::MAX_WBITS + 16).inflate(File.binread(path)).lines
  def store(path, lines) = File.binwrite(path, Zlib.gzip(lines.map { "#{JSON.generate(_1)}\n" }.join))

  it "replays headless what was played in a window until a crash, and says where a changed game diverges", :window do
    File.write("game.rb", "#{LiveGame::PROGRAM}\n#{wanderer}")
    LiveGame.command("game.rb", "--record", "run") do |game|
      game.focus
      game.xdotool("mousemove", "--window", game.window, 77, 5, "keydown", "Right")
      game.await("x > 10")
      game.xdotool("keyup", "Right")
      game.await("Input.x.zero?")
      game.ask("Window.before_call[:shot] = -> { Window.get_screen_shot('live.png') if Input.key_push?(K_X) }; nil")
      game.xdotool("key", "x")
      game.await_end
    end
    play(wanderer.sub("Process.kill(:KILL, $$)", "exit"), *%w[--headless --replay run --screenshot again.png])
    expect(File.binread("again.png")).to eq File.binread("live.png")

    File.write("game.rb", wanderer.sub("Process.kill(:KILL, $$)", "exit").sub("x += Input.x", "x += Input.x * 2"))
    inputs = unfinished_lines_of("run").grep(/"input"/)
    first_move = inputs.index { _1.include?(%("keys":[#{K_RIGHT}])) } + 1
    expect(dxruby(*%w[game.rb --headless --replay run])).to match failure(/diverged.* frame #{first_move}\n/)
  end

  it "opens a recording of format 1", :once do
    expect(play(<<~RUBY, "--headless", "--replay", fixture("format1"))).to eq <<~TEXT
      require "dxruby"
      Window.width = Window.height = 2
      Window.loop do
        Window.draw_pixel(0, 0, C_RED)
        p [rand(100), Time.now.to_f, Window.running_time, Input.keys, Input.mouse_x, Input.mouse_down?(0), Input.pad_lx,
           Input.mouse_wheel_pos, Input::IME.get_string.codepoints]
      end
    RUBY
      [51, 1000.005, 0.0, [44], 3, true, -1, 120, [12354]]
      [92, 1000.021, 16.5, [44], 4, true, -1, 120, []]
    TEXT
  end

  it "gives format 1 its seeds and times as recorded, and does not compare its pictures", :once do
    game = <<~RUBY
      require "dxruby"
      require "date"
      luck = Random.new
      Window.loop do
        [Random.new_seed, Process.times, Date.today, Thread.new { [Time.now, Random.new] }.value]
        Window.draw_pixel(0, 0, C_BLUE)
        p [rand(1000), luck.rand(1000), Random.new.rand(1000), Time.now.to_f.round(3), Window.running_time]
        sleep 0.002
        p Time.now.to_f.round(3)
      end
    RUBY
    expect(dxruby_on(game, "--replay", fixture("format1_seeds"))).to match [<<~TEXT, "", be_success]
      [616, 859, 836, 1798907262.0, 0.0]
      1798907262.002
      [742, 854, 926, 1798907262.018, 16.666666666666668]
      1798907262.02
    TEXT
  end

  context "with a recording of format 2", :once, :untyped do
    let(:game) { <<~RUBY }
      require "dxruby"
      Window.width = Window.height = 16
      srand
      Window.loop do
        Window.draw(Input.mouse_x, 0, Image.new(2, 2, [rand(256), Random.new.rand(256), 0]))
        p [Input.keys, Input.mouse_x, Time.now.strftime("%FT%T.%L%z"), Process.clock_gettime(Process::CLOCK_MONOTONIC).round(3),
           Process.times.utime, Thread.new { Time.now.usec }.value, Window.running_time]
      end
    RUBY
    let(:output) { <<~TEXT }
      [[], 0, "2027-01-03T01:27:42.183+0900", 1135.183, 0.183, 183000, 0.0]
      [[], 7, "2027-01-03T01:27:42.315+0900", 1135.315, 0.315, 315000, 118.632]
      [[44], 7, "2027-01-03T01:27:42.417+0900", 1135.417, 0.417, 417000, 249.91]
    TEXT

    it "opens it, and compares its pictures" do
      expect(dxruby_on(game, "--replay", fixture("format2"))).to match [output, "", be_success]
      expect(dxruby_on(game.sub("(2, 2", "(3, 2"), "--replay", fixture("format2")).drop(1))
        .to match [/diverged.* frame 1\n/, having_attributes(exitstatus: 1)]
    end

    it "passes over fields and lines that a later version adds" do
      header, *events = lines_of(fixture("format2"))
      events.each { _1[0] == "input" ? _1[1]["later"] = [1] : _1.push("later") }
      store("later", [header.merge("later" => {}), ["later", { "a" => 1 }], *events])
      expect(dxruby_on(game, "--replay", "later")).to match [output, "", be_success]
    end

    it "refuses a line that is malformed" do
      store("bad", [*lines_of(fixture("format2")), %w[frame soon]])
      expect(dxruby_on(game, "--replay", "bad")).to match failure(/\Adxruby: .*damaged/)
    end
  end

  it "repeats every seed and clock, in any time zone", :once do
    game = <<~RUBY
      early = [rand, Time.now.to_f, Random.new.rand]
      %w[dxruby date securerandom benchmark].each { require _1 }
      clocks = Process.constants.grep(/CLOCK_(MONOTONIC|REALTIME|BOOTTIME|.*CPUTIME_ID)(_RAW|_COARSE)?\\z/)
      clocks.select! { Process.clock_getres(Process.const_get(_1)) rescue false } # Windows names more than it has.
      Window.loop do
        p early, [-> { srand }, -> { Kernel.srand }, -> { Random.srand }].map { [_1.call, rand, [*1..9].shuffle] }
        p Random.new_seed, Random.urandom(4), SecureRandom.uuid, Class.new(Random).new.rand
        p clocks.map { Process.clock_gettime(Process.const_get(_1), :nanosecond) }, Process.times
        p Time.now, Time.new, Time.now(in: "-03:00"), Date.today, DateTime.now, Benchmark.realtime { sleep 0.003 }
        p Thread.new { [Time.now, Random.new.rand] }.value, Window.running_time, Window.get_load
        Image.new(1, 1).save("a.png") if ARGV.any?
        break if Window.running_time > 40
      end
    RUBY
    recorded = dxruby_on(game, *%w[--record run], env: { "TZ" => "JST-9" }).first
    expect(recorded).to include("+0900", "-0300", Time.now(in: "+09:00").year.to_s)
    expect(dxruby_on(game, *%w[--replay run save], env: { "TZ" => "HST10" })).to match [recorded, "", be_success]
    expect(dxruby_on(game, *%w[--record run]).first.lines[1]).not_to eq recorded.lines[1]
  end

  it "keeps Timeout working while it replays", :once do
    game = "require 'dxruby'; require 'timeout'
            Window.loop { p Timeout.timeout(30) { 1 }, (Timeout.timeout(0.02) { Queue.new.pop } rescue 2) }"
    dxruby_on(game, *%w[--frames 2 --record run])
    expect(dxruby_on(game, *%w[--replay run])).to match ["1\n2\n1\n2\n", "", be_success]
  end

  it "fails if the game ends before its recording does", :once do
    game = "require 'dxruby'; n = 0; Window.loop { ENDING if (n += 1) == 4 }"
    dxruby_on(game.sub("ENDING", "nil"), *%w[--frames 9 --record run])
    %w[break exit Window.close].each do |ending|
      expect(dxruby_on(game.sub("ENDING", ending), *%w[--replay run])).to match failure(/early, after 3 frames.*\n\z/)
    end
    expect(dxruby_on("", *%w[--replay run])).to match failure(/early.* 0 frames/)
    expect(dxruby_on(game.sub("ENDING", "exit"), *%w[--replay run --frames 2])).to match ["", "", be_success]
    dxruby_on(game.sub("ENDING", "exit"), *%w[--record run])
    expect(dxruby_on(game.sub("ENDING", "exit"), *%w[--replay run])).to match ["", "", be_success]
  end

  it "keeps an earlier recording until the game has shown a frame", :once do
    File.write("run", "earlier")
    ["def (", "", "require 'dxruby'; Image.load('none')", "require 'dxruby'; Window.loop { nothing }"].each do |game|
      expect(dxruby_on(game, *%w[--record run])).to match failure(/run is left as it was/)
    end
    expect(File.read("run")).to eq "earlier"
    dxruby_on("require 'dxruby'; Window.loop { raise if Window.running_time > 0 }", *%w[--record run])
    expect(lines_of("run").drop(1).map(&:first)).to eq %w[input frame input]
  end

  it "ends the recording, and not the game, when the disk is full", :once, unix: "Windows has no rlimit" do
    game = "trap('XFSZ') {}; require 'dxruby'; Window.loop { print '.' }"
    once = /\Adxruby: the recording .* ends here: (File too large|No space left on device)\n\z/
    expect(dxruby_on(game, *%w[--frames 99 --record run], rlimit_fsize: 600)).to match ["." * 99, once, be_success]
    expect(dxruby_on(game, *%w[--frames 9 --record run], rlimit_fsize: 20)).to match ["." * 9, once, be_success]
    expect(dxruby_on(game, *%w[--replay run])).to match [/\A\.{2,98}\z/, "", be_success]
  end
end
