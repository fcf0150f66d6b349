# frozen_string_literal: true

require "zlib"

RSpec.describe "The dxruby command", :in_empty_folder do
  include TheCommand

  let(:ship) { <<~RUBY }
    class Ship < Struct.new(:age)
      @@built = 0
      NOTE = <<~TEXT
        set up
      TEXT
      def initialize = super(@@built += 1)
      def built = @@built
      def draw = Window.draw_pixel(9, 0, color).then { self.age += 1 }
      private
      def color = C_BLUE
    end
  RUBY

  it "runs a game as Windows would", :once do
    FileUtils.mkdir_p("a; b/Lib")
    { "Lib/Ship.rb" => "SHIP = 1", "words.txt" => "島根\r\n".encode("Windows-31J"), "Lib/Map.txt" => "1\r\n2\r\n",
      "dxruby.so" => "MZ", "Lib/Ayame.so" => "MZ" }.each { |name, text| File.write("a; b/#{name}", text) }
    File.write("a; b/-game.rb", <<~'RUBY')
      require "./dxruby.so"
      require_relative "lib/ayame"
      require_relative "lib/ship"
      p [require("./LIB/SHIP"), $0 == __FILE__, ARGV, Fixnum, File.exists?("lib\\map.TXT"), Ayame, DATA.read]
      p File.read("lib/map.txt"), File.open("lib/map.txt", &:to_a), File.open("lib/map.txt", "rb", &:read)
      p open("WORDS.txt", &:read).encode("UTF-8").codepoints
      __END__
    RUBY
    expect(dxruby(*%w[run -C], "a; b", *%w[-- -game.rb --fast]).first(2)).to eq [<<~'TEXT', ""]
      [false, true, ["--fast"], Integer, true, Ayame, ""]
      "1\n2\n"
      ["1\n", "2\n"]
      "1\r\n2\r\n"
      [23798, 26681, 10]
    TEXT
  end

  it "opens a Shift_JIS name in a folder with a Japanese one", :once do
    Dir.mkdir("ゲーム")
    File.write("ゲーム/地図.txt", "found")
    File.write("ゲーム/game.rb", "# coding: Shift_JIS\nprint File.read('地図.txt')".encode("Shift_JIS"))
    expect(dxruby("-C", "ゲーム", "game.rb").first(2)).to eq ["found", ""]
  end

  it "leaves binary files and a game's own names alone", :once do
    File.binwrite("save.dat", Marshal.dump([8, "\r\n"]))
    Image.new(3, 3).save("a.png")
    expect(play(<<~RUBY)).to eq %([[8, "\\r\\n"], 3, nil]\n)
      $dxruby_no_include = true
      require "dxruby"
      p [Marshal.load(File.read("save.dat")), DXRuby::Image.load_from_memory(File.read("a.png")).width, defined?(Image)]
    RUBY
  end

  it "gives `proc` without a block the method's own, as Ruby 2 did", :once do
    File.write("old.rb", <<~RUBY)
      def first # 最初
        3.instance_eval(&proc)
      end
      def second(a = (1), *) = [a].map { Proc.new.call(proc { 5 }.call) }
      def self.third a, &given; proc().call(a); end
    RUBY
    expect(play(<<~RUBY)).to eq "[3, [6], 8, 9]\n"
      require_relative "old"
      def fourth = proc
      p [first { self }, second { _1 + 1 }, third(4) { _1 * 2 }, fourth { 9 }.call]
    RUBY
  end

  it "keeps a game's own failure", :once do
    File.write("game.rb", "def lose = require('nothing')\nARGV.empty? ? lose : exit(7)")
    expect(dxruby("game.rb")).to match failure(/nothing \(LoadError\).*game.rb:1.*game.rb:2/m)
    expect(dxruby("game.rb", "x").last.exitstatus).to eq 7
  end

  it "refuses bad input in one line", :once do
    File.write("game.rb", "")
    File.binwrite("newer", Zlib.gzip(%({"format":"dxruby_rs recording","version":99}\n)))
    { %w[--wach game.rb] => "invalid option: --wach", %w[nothing.rb] => "no script nothing.rb",
      %w[game.rb --frames 0] => "--frames 0", %w[game.rb --replay game.rb] => "not a recording",
      %w[game.rb --replay newer] => "newer dxruby_rs", %w[game.rb --replay none] => "No such file",
      %w[game.rb --gif no/a.gif] => "no/a.gif", %w[game.rb --screenshot a.png] => "no frame",
      %w[game.rb --record ./game.rb] => "the game itself",
      %w[-C no game.rb] => "No such file", %w[new game.rb] => "exists" }.each do |words, cause|
      expect(dxruby(*words)).to match failure(/\Adxruby: .*#{cause}.*\n\z/)
    end
  end

  it "runs unattended on a virtual clock, and saves the last frame and a GIF" do
    expect(play(<<~RUBY, *%w[--headless --frames 12 --screenshot last.png --gif run.gif])).to eq "[1100.0, 12001]\n"
      require "dxruby"
      Window.width = Window.height = 8
      Window.fps, start, frame = 10, Time.now, 0
      Window.loop do
        sleep 1000
        Window.draw_pixel(frame % 8, frame / 8, C_RED)
        p [Window.running_time, (Time.now - start).round] if (frame += 1) == 12
      end
    RUBY
    system(*%w[convert run.gif -coalesce frame.png], exception: true)
    expect(Image.load("last.png").then { [_1[3, 1], _1[2, 1]] }).to eq [C_RED, C_BLACK]
    expect(pixels(Image.load("frame-11.png"))).to eq pixels(Image.load("last.png"))
  end

  it "takes in edits under --watch, keeping the state, and waits out errors", :once do
    Image.new(4, 4, C_RED).save("art.png")
    File.write("ship.rb", ship)
    File.write("game.rb", main = <<~RUBY)
      #{LiveGame::PROGRAM}
      require_relative "ship"
      X = 0
      def place = X
      ship, art = Ship.new, Image.load("art.png")
      Window.loop { ship.draw; Window.draw(place, 0, art) }
    RUBY
    LiveGame.command("game.rb", "--watch", err: File::NULL) do |game|
      game.await("ship.age > 20")
      File.write("ship.rb", ship.sub("C_BLUE", "C_GREEN"))
      File.write("game.rb", main.sub("X = 0", "X = 20"))
      Image.new(4, 4, C_YELLOW).save("art.png")
      game.await("place == 20 && ship.send(:color) == C_GREEN && art[0, 0] == C_YELLOW")
      expect(game.screen.then { [_1[9, 0], _1[20, 0]] }).to eq [C_GREEN, C_YELLOW]
      ["C_GREEN(", "C_MISSING"].each do |fault|
        File.write("ship.rb", ship.sub("C_BLUE", fault))
        game.await("$age == ($age = ship.age)")
        expect(game.screen[1, 1]).not_to eq C_BLACK
        File.write("ship.rb", ship)
        game.await("ship.age > $age")
      end
      expect(game.ask("[ship.built, ship.respond_to?(:color)]")).to eq [1, false]
    end
  end

  it "restarts a replay under --watch, and then hands over to the player", :once do
    play(game = "require 'dxruby'; SPEED = 1; x = 0; Window.loop { x += SPEED }", *%w[--frames 5 --record run])
    File.write("game.rb", LiveGame::PROGRAM + game)
    LiveGame.command(*%w[game.rb --watch --replay run]) do |live|
      live.await("x > 10")
      File.write("game.rb", "#{LiveGame::PROGRAM}puts 'restarted'; #{game.sub("1", "1000")}")
      expect([live.line, live.await("x > 10_000 && x") % 1000]).to eq ["restarted\n", 0]
    end
  end

  it "draws --stats over the game", :once do
    play("require 'dxruby'; Window.bgcolor = C_WHITE; Window.loop {}", *%w[--frames 9 --stats --screenshot a.png])
    expect(Image.load("a.png").then { [_1[1, 1][1], _1[400, 1][1]] }).to match [be < 60, 255]
  end

  it "diagnoses the machine", :once do
    report, = dxruby("doctor", env: { "DISPLAY" => nil, "WAYLAND_DISPLAY" => nil, "DXRUBY_HEADLESS" => nil })
    expect(report).to match(/renderer +cpu, because.*adapter.*display +missing.*--headless.*sound.*fonts +\S/m)
  end

  it "makes a game that runs and passes its spec", :once do
    dxruby("new", "my game")
    rspec = "require 'rspec/core'; RSpec::Core::Runner.invoke"
    expect(run_ruby("-e", rspec, "spec", chdir: "my game").first).to include "1 example, 0 failures"
    expect(dxruby("-C", "my game", "main.rb", "--frames", "3").last).to be_success
  end
end
