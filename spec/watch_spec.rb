# frozen_string_literal: true

RSpec.describe "dxruby --watch", :in_empty_folder, :once do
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

  # Runs a headless game that prints `shown` whenever that changes, and "start" each time that it starts.
  def watch(setup, shown, *options)
    write "game.rb" => <<~RUBY
      $stdout.sync = true
      puts "start"
      require "dxruby"
      #{setup}
      last = nil
      Window.loop { now = #{shown}; puts(last = now) unless now == last }
      __END__
      old
    RUBY
    LiveGame.command("game.rb", "--watch", "--headless", *options, err: %i[child out]) { yield @game = _1 }
  end

  def lines_until(pattern)
    lines = [@game.line.chomp]
    lines << @game.line.chomp until lines.last.match?(pattern)
    lines
  end

  def edit(path, from, to) = File.binwrite(path, File.binread(path).sub(from, to))

  it "takes in edits, keeping the state, and waits out errors", :untyped, :window do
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

  it "restarts a replay, and then hands over to the player", :window do
    play(game = "require 'dxruby'; SPEED = 1; x = 0; Window.loop { x += SPEED }", *%w[--frames 5 --record run])
    File.write("game.rb", LiveGame::PROGRAM + game)
    LiveGame.command(*%w[game.rb --watch --replay run]) do |live|
      live.await("x > 10")
      File.write("game.rb", "#{LiveGame::PROGRAM}puts 'restarted'; #{game.sub("1", "1000")}")
      expect([live.line, live.await("x > 10_000 && x") % 1000]).to eq ["restarted\n", 0]
    end
  end

  it "restarts for an edit to the loop's block, and comes back to where the player was", :window do
    game = "#{LiveGame::PROGRAM}puts 'start'; luck, start, x, frames = rand, Time.now, 0, 0
            Window.loop { x += Input.x * 1; frames += 1 }"
    write "game.rb" => game
    LiveGame.command("game.rb", "--watch", "--record", "run") do |live|
      live.line
      live.focus
      live.xdotool("keydown", "Right")
      live.await("x > 5")
      live.xdotool("keyup", "Right")
      x, frames, *rest = live.await("Input.x.zero? && [x, frames, luck, start.to_f]")
      [10, 100].each do |step|
        write "game.rb" => game.sub("* 1", "* #{step}")
        expect([live.line, live.await("frames > #{frames} && [x, luck, start.to_f]")])
          .to eq ["start\n", [x * step, *rest]]
      end
    end
    expect(play("require 'dxruby'; x = 0; at_exit { p x }; Window.loop { x += Input.x }", *%w[--replay run]).to_i)
      .to be > 5
  end

  {
    "a method" => ["def word = :old", "word"],
    "a private method" => ["module M; def self.a = b; class << self; private; def b = :old; end; end", "M.a"],
    "a here-document" => ["WORD = <<~TEXT\n  old\nTEXT", "WORD"],
    "a method with a bare proc" => ["def word = proc.call(:old)", "word { _1 }", "--compat"]
  }.each do |name, (setup, shown, *options)|
    it "takes #{name} in place" do
      watch(setup, shown, *options) do
        lines_until(/old/)
        edit("game.rb", "old", "new")
        expect(lines_until(/new/).reject(&:empty?)).to eq ["new"]
      end
    end
  end

  {
    "set-up code" => ["word = :old", "word"],
    "a constant that another was made from" => ["A = :old\nB = A", "B"],
    "a constant that an object keeps" => ["A = :old\ndef word = $word ||= A", "word"],
    "a method that the set-up called" => ["def make = :old\nword = make", "word"],
    "a method that only the first frame called" => ["def make = :old", "last || make"],
    "a constructor" => ["class S; attr_reader :a; def initialize = @a = :old; end", "($all = [*$all, S.new])[0].a"],
    "a method that is running" => ["def run = Fiber.new { loop { Fiber.yield :old } }", "($f = $f || run).resume"],
    "a method that is kept" => ["def word = :old", "($kept = $kept || method(:word)).call"],
    "a method that was wrapped" => ["def word = :old\nalias inner word\ndef word = inner", "word"],
    "a superclass" => ["class Aold; end; class Anew; end\nclass B < Aold; end", "B.superclass", /(?<=< A)old/],
    "a method's name" => ["def old = 1", "respond_to?(:old, true) ? 'old' : 'new'"],
    "DATA" => ["WORD = DATA.read", "WORD", /(?<=__END__\n)old/]
  }.each do |name, (setup, shown, place)|
    it "restarts for an edit to #{name}" do
      watch(setup, shown) do
        lines_until(/old/)
        edit("game.rb", place || "old", "new")
        expect(lines_until(/new/)).to match ["start", /new/]
      end
    end
  end

  it "leaves no earlier process running after a restart" do
    watch("lock = File.open('.lock', 'w'); word = [:old, lock.flock(File::LOCK_EX | File::LOCK_NB)].join", "word") do
      lines_until(/old/)
      edit("game.rb", ":old", ":new")
      expect(lines_until(/new/)).to eq %w[start new0]
    end
  end

  it "takes edits in place in scripts with Japanese names, under --compat too" do
    Dir.mkdir("私の ゲーム")
    Dir.chdir("私の ゲーム") do
      write "船.rb" => "def ship = :old", "表.rb" => "#{LiveGame::PROGRAM}require_relative '船'; puts :start
        def word = proc.call(:old)\nframes = 0; Window.loop { frames += 1 }"
      LiveGame.command(*%w[表.rb --watch --compat --headless]) do |live|
        live.line
        live.await("frames > 2")
        %w[船.rb 表.rb].each { File.binwrite(_1, File.binread(_1).sub(":old", ":new")) }
        expect(live.await("[ship, word { _1 }].uniq == [:new]")).to be true
      end
    end
  end

  it "undoes an edit that raised halfway" do
    watch("def word = :old", "word") do
      lines_until(/old/)
      edit("game.rb", ":old", ":new\nA = B")
      lines_until(/NameError/)
      edit("game.rb", ":new\nA = B", ":old")
      expect(lines_until(/\A(old|new)\z/).last(2)).to eq %w[start old]
    end
  end

  it "follows scripts above its folder, loaded scripts and data, but not what the game writes" do
    write "tools.rb" => "def a = 1", "game/level.rb" => "$b = 1", "game/c.txt" => "1", "game/save" => "0"
    Dir.chdir("game") do
      watch("require '../tools'; load 'level.rb'; c = File.read('c.txt'); File.read('save')",
            "File.write('save', rand) && [a, $b, c].join") do
        lines_until(/111/)
        lines = { "../tools.rb" => /211/, "level.rb" => /221/, "c.txt" => /222/ }.flat_map do |path, shown|
          edit(path, "1", "2")
          lines_until(shown)
        end
        expect(lines).to eq %w[211 start 221 start 222]
      end
    end
  end

  it "is silent while it fast-forwards, and heard again afterwards", :untyped do
    write_wav("tone.wav", 440, 60)
    setup = "ENV['DXRUBY_AUDIO'] = 'mix.wav'; Sound.new('tone.wav').play; frames = 0; puts :old"
    watch(setup, "frames += 1") do
      lines_until(/\A30\z/)
      edit("game.rb", ":old", ":new")
      caught_up = lines_until(/new/).grep(/\d/).last.to_i.clamp(30..)
      lines_until(/\A#{caught_up + 30}\z/)
      left = File.binread("mix.wav").unpack("@44s<*").each_slice(2).map { _1.first / 32_768.0 }
      expect(left.index(&:nonzero?) * 60 / Sounds::RATE).to eq caught_up
    end
  end

  it "restarts for a picture that something was made from", :untyped do
    %w[KEPT.slice(0,0,1,1) KEPT.dup RenderTarget.new(1,1).draw(0,0,KEPT).to_image].each do |art|
      Image.new(2, 2, [11, 0, 0]).save("a.png")
      watch("KEPT = Image.load('a.png'); art = #{art}", "art[0, 0][1]") do
        lines_until(/11/)
        Image.new(2, 2, [22, 0, 0]).save("a.png")
        expect(lines_until(/22/)).to eq %w[start 22]
      end
    end
  end

  {
    "a missing picture" => ["Image.load('art/a.png').width", nil, "Art/A.png", Image.new(7, 1)],
    "a damaged picture" => ["Image.load('a.png').width", "junk", "a.png", Image.new(7, 1)],
    "a missing script" => ["require_relative('a').then { A }", nil, "a.rb", "A = 7"],
    "a script that does not compile" => ["require_relative('a').then { A }", "A = (", "a.rb", "A = 7"],
    "a script that raises" => ["require_relative('a').then { A }", "A = B", "a.rb", "A = 7"],
    "missing data" => ["File.read('a.txt')", nil, "a.txt", "7"]
  }.each do |name, (code, broken, path, mended)|
    it "waits for #{name}, in the set-up and in a frame", :untyped do
      Dir.mkdir("Art")
      [["value = #{code}", "value"], ["", code]].each do |setup, shown|
        broken ? File.write(path, broken) : FileUtils.rm_f(path)
        watch(setup, shown) do
          lines_until(/Error|ENOENT/)
          mended.is_a?(Image) ? mended.save(path) : File.write(path, mended)
          expect(lines_until(/\A7\z/).count("start")).to be <= 1
        end
      end
    end
  end

  it "waits for a main script that does not compile" do
    watch("def (", "7") do
      lines_until(/SyntaxError/)
      edit("game.rb", "def (", "")
      expect(lines_until(/\A7\z/).last(2)).to eq %w[start 7]
    end
  end
end
