# frozen_string_literal: true

require "zlib"

RSpec.describe "The dxruby command", :in_empty_folder do
  include TheCommand

  it "finds a script as Windows would, and has the names that Ruby has removed", :once do
    write "a; b/Lib/Ship.rb" => "SHIP = 1", "a; b/Lib/Map.rb" => "MAP = 2", "a; b/Lib/Late.rb" => "LATE = 3",
          "a; b/dxruby.so" => "MZ", "a; b/Lib/Ayame.so" => "MZ", "a; b/DXRubyEx.so" => "MZ",
          "a; b/-game.rb" => <<~'RUBY'
            require "./dxruby.so"
            require "./dxrubyex"
            require_relative "lib/ayame"
            require_relative "lib\\ship"
            Kernel.load "lib/MAP.rb"
            autoload :LATE, "./lib/late"
            p [require("./LIB/SHIP"), MAP, LATE, $0 == __FILE__, ARGV, Ayame, CollisionBox, DATA.read]
            p [Fixnum, TRUE, File.exists?("Lib"), Dir.exists?("lib"), 1.taint]
            TRUE = 1
            __END__
          RUBY
    # Windows finds a name in any case by itself, and then Ruby loads a script again.
    expect(dxruby(*%w[run -C], "a; b", *%w[-- -game.rb --fast]).first).to eq <<~TEXT
      [#{Gem.win_platform?}, 2, 3, true, ["--fast"], Ayame, DXRubyExtension::CollisionBox, ""]
      [Integer, true, true, #{Gem.win_platform?}, 1]
    TEXT
  end

  it "defines nothing but the removed names before the game's own require", :untyped, :once do
    game = "p Object.constants.sort - %i[Fixnum Bignum TRUE FALSE NIL Ruby]
            require 'dxruby' unless defined?(DXRubyRS)
            Window.loop { break }"
    write "game.rb" => game
    plain = run_ruby("game.rb").first
    [[], %w[--compat], %w[--record run --stats --frames 1], %w[--replay run --watch]].each do |options|
      expect(dxruby("game.rb", *options)).to match [plain, "", be_success]
    end
  end

  it "turns on YJIT", :once, if: defined?(RubyVM::YJIT.enable) do
    expect(play("p RubyVM::YJIT.enabled?")).to eq "true\n"
  end

  it "leaves File, the source and the game's own names alone", :once, unix: "Windows has these habits itself" do
    write "Map.txt" => "1\r\n\x93\x87"
    expect(play(<<~'RUBY')).to eq %([false, [], "1\\r\\n\\x93\\x87", 2, [], nil]\n)
      $dxruby_no_include = true
      require "dxruby"
      def old = proc
      p [File.exist?("map.txt"), Dir["map.*"], File.read("Map.txt"), File.write("a", "1\n").then { File.size("a") },
         method(:old).parameters, defined?(Image)]
    RUBY
  end

  it "says when --compat would have mended a game's death, and only then", :untyped, :once,
     unix: "these games do not die on Windows" do
    write "Data/Map.txt" => "wall\r\n", "words.txt" => "島根".encode("Windows-31J")
    mendable = ["File.read('data/map.txt')", "File.write('data/new', '')", "Dir.chdir('Data') { open('map.txt') }",
                "File.rename('Data/Map.txt', 'DATA/Map.txt')", "File.read('Data\\\\Map.txt')",
                "def on = Proc.new; on {}", "Dir['data/*.txt'].first.size", "abort unless File.exist?('WORDS.txt')",
                "File.read('words.txt').split(/,/)", "{ 'wall' => 1 }.fetch(File.read('Data/Map.txt').split(/\\n/)[0])",
                "raise unless File.read('Data/Map.txt').size == 5", "raise if open('words.txt').read.size != 2",
                "begin; Dir.children('data'); rescue; raise 'no levels'; end"]
    mendable.each do |game|
      expect(dxruby_on(game)).to match failure(/^dxruby: .*--compat/)
      expect(dxruby_on(game, "--compat")).to match ["", "", be_success]
    end
    ["File.read('none/map.txt')", "File.read('Data/none')", "raise 'lost'", "exit Dir['Data/*'].size",
     "raise File.open('Data/Map.txt', 'rb').path"].each { expect(dxruby_on(_1)[1]).not_to include "--compat" }
  end

  it "writes no output over a script, another output or the recording being played", :untyped, :once do
    write "ship.rb" => "1", "level" => "2", "tool" => "#!/usr/bin/ruby"
    play("require 'dxruby'; load './level'; Window.loop {}", *%w[--frames 2 --record run])
    File.link("run", "hard")
    refusals = { "--gif ship.rb" => "Ruby script", "--screenshot tool" => "Ruby script",
                 "--gif level" => "script that the game loads", "--record level" => "script that the game loads",
                 "--replay run --screenshot hard" => "being played", "--gif mix" => "also the file" }
    if Gem.win_platform?
      refusals.update("--gif SHIP.RB" => "Ruby script", "--gif new --screenshot NEW" => "also the file")
    else
      { "soft" => "ship.rb", "here" => ".", "loose" => "new.gif" }.each { |link, target| File.symlink(target, link) }
      refusals.update("--record soft" => "Ruby script", "--gif new --screenshot here/new" => "also the file",
                      "--gif new.gif --record loose" => "also the file")
    end
    before = Dir["*"].to_h { [_1, File.file?(_1) && File.binread(_1)] }
    refusals.each do |words, cause|
      result = dxruby("game.rb", "--frames", "2", *words.split, env: { "DXRUBY_AUDIO" => words[/mix/] })
      expect(result).to match failure(/\Adxruby: cannot write .*#{cause}.*\n\z/)
    end
    expect(Dir["*"].to_h { [_1, File.file?(_1) && File.binread(_1)] }).to eq before
  end

  it "keeps a game's own failure", :once do
    File.write("game.rb", "def lose = require('nothing')\nlose")
    expect(dxruby("game.rb")).to match failure(/\A(?=.*nothing \(LoadError\)).*game.rb:1.*game.rb:2/m)
    expect(dxruby_on("File.read('none')", "--compat")).to match failure(/\Agame.rb:1:.*none \(Errno::ENOENT\)\n\z/)
    expect(dxruby_on("exit 7").last.exitstatus).to eq 7
  end

  it "refuses bad input in one line", :untyped, :once do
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
    convert(*%w[run.gif -coalesce frame.png])
    expect(Image.load("last.png").then { [_1[3, 1], _1[2, 1]] }).to eq [C_RED, C_BLACK]
    expect(pixels(Image.load("frame-11.png"))).to eq pixels(Image.load("last.png"))
  end

  it "draws --stats over the game", :once do
    play("require 'dxruby'; Window.bgcolor = C_WHITE; Window.loop {}", *%w[--frames 9 --stats --screenshot a.png])
    expect(Image.load("a.png").then { [_1[1, 1][1], _1[400, 1][1]] }).to match [be < 60, 255]
  end

  it "makes a game that runs and passes its spec", :once do
    dxruby("new", "my game")
    rspec = "require 'rspec/core'; RSpec::Core::Runner.invoke"
    expect(run_ruby("-e", rspec, "spec", chdir: "my game").first).to include "1 example, 0 failures"
    expect(dxruby("-C", "my game", "main.rb", "--frames", "3").last).to be_success
  end
end
