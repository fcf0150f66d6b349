# frozen_string_literal: true

RSpec.describe "dxruby --compat", :in_empty_folder, :once do
  include TheCommand

  def compat(script) = play(script, "--compat")

  # Each line of the script is an expression, then "# =>" and its value.
  def expect_values(script, prelude = "")
    expressions, values = script.lines(chomp: true).map { _1.split(" # => ") }.transpose
    shown = compat("#{prelude}\n#{expressions.map { "p((#{_1}))" }.join("\n")}").lines(chomp: true)
    expect(expressions.zip(shown)).to eq expressions.zip(values)
  end

  it "leaves the name Ruby to the game" do
    expect(compat("class Ruby < String; end; p Ruby.new")).to eq %(""\n)
  end

  describe "paths" do
    before { write "Data/Map.txt" => "1", "Data/b.TXT" => "", "Data/_c.txt" => "", "Data/Sub/島.txt" => "島" }

    it "has one rule for File, IO, Dir, Pathname and FileUtils" do
      expect_values(<<~'RUBY', "require 'pathname'; require 'fileutils'; M = 'data\\\\MAP.txt.'")
        [File.read(M), IO.binread(M), IO.readlines(M)[0], (f = File.new(M)).read.tap { f.close }, open(M, &:read), Kernel.open(M, &:read)].uniq # => ["1"]
        [File.size(M), File.stat(M).size, File::Stat.new(M).size, FileTest.size(M), test("s", M), Pathname(M).size].uniq # => [1]
        [File.exists?(M), File.identical?(M, "Data/map.txt"), Dir.exist?("DATA"), Pathname("data").directory?].uniq # => [true]
        File.write("DATA/map.txt", "2"); File.open("data/MAP.TXT", "a") { _1 << 3 }; File.binread("Data/Map.txt") # => "23"
        (Dir.mkdir("data") rescue $!.class) # => Errno::EEXIST
        Dir.chdir("data/sub") { File.read("島.TXT".encode("Windows-31J")) } # => "島"
        File.chmod(0o600, M); File.utime(nil, nil, M); IO.copy_stream(M, "DATA/copy"); File.delete(M, "data/COPY") # => 2
        FileUtils.rm_r("data"); Dir.children(".") # => ["game.rb"]
      RUBY
    end

    it "spells, links and renames by that rule", unix: "Windows spells names itself, and its links need a privilege" do
      expect_values(<<~'RUBY', "require 'fileutils'; M = 'data\\\\MAP.txt.'")
        [File.basename(M), File.dirname(M), File.realpath("map.TXT", "data")[-12..]] # => ["MAP.txt.", "data", "Data/Map.txt"]
        FileUtils.mkdir_p("data/SUB/new"); FileUtils.cp(M, "data/sub/NEW"); Dir.glob("**/new/*") # => ["Data/Sub/new/MAP.txt."]
        File.symlink("map.txt", "data/Link"); [File.read("data/link"), File.unlink("data/LINK")] # => ["1", 1]
        File.rename("data/map.txt", "data/MAP.txt"); File.rename("DATA/B.txt", "data/_C.TXT"); Dir.children("data") # => ["MAP.txt", "Sub", "_c.txt"]
      RUBY
    end

    it "lists and globs in any case and in name order" do
      expect_values(<<~'RUBY', "require 'pathname'")
        [Dir.entries("data"), Dir.foreach("data").to_a, Dir.new("data").to_a, Dir.open("data") { |d| Array.new(6) { d.read } }].uniq # => [[".", "..", "b.TXT", "Map.txt", "Sub", "_c.txt"]]
        [Dir.each_child("data").to_a, Dir.new("data").children, Pathname("data").children(false).map(&:to_s)].uniq # => [["b.TXT", "Map.txt", "Sub", "_c.txt"]]
        [Dir["data/*.txt"], Dir.glob("D*A/?*.tXt"), Dir["data\\*.txt"], Pathname.glob("data/*.txt").map(&:to_s)].uniq # => [["Data/b.TXT", "Data/Map.txt", "Data/_c.txt"]]
        Dir["data/{map,B}.txt", "DATA/[k-n]*", "data/[^B_m-]*/"] # => ["Data/Map.txt", "Data/b.TXT", "Data/Map.txt", "Data/Sub/"]
        [Dir.glob("**/sub/*"), Dir.glob("sub/*", base: "data"), Dir["#{Dir.pwd}/data/map.*"].size, Dir["none/*"]] # => [["Data/Sub/島.txt"], ["Sub/島.txt"], 1, []]
      RUBY
    end

    it "agrees with a folder that ignores case, through random changes", unix: "Windows ignores case itself" do
      expect(compat(<<~'RUBY')).to eq "true\n"
        random = Random.new(1)
        name = -> { "data/sub/file#{random.rand(150)}".gsub(/./) { random.rand(2).zero? ? _1.upcase : _1 } }
        model = { "data/sub/島.txt" => "島" }
        3000.times do |step|
          path, other = name.call, name.call
          raise path unless (File.read(path) if File.exist?(path)) == model[path.downcase]
          case random.rand(6)
          when 0 then File.delete(path) if model.delete(path.downcase)
          when 1 then File.rename(path, other) && model[other.downcase] = model.delete(path.downcase) if model[path.downcase]
          else File.open(path, "w") { _1.write(model[path.downcase] = step.to_s) }
          end
        end
        p Dir["data/sub/*"].map(&:downcase).sort == model.keys.sort
      RUBY
    end

    it "lists a large folder once, and reads no more of a file than a sample", unix: "its 64 GB file must be sparse" do
      300.times { File.write("Data/Old#{_1}", "") }
      File.open("Data/Huge", "w") { _1.truncate(1 << 36) && _1.puts("first") }
      expect(compat(<<~'RUBY')).to eq %([1, "first\\n"]\n)
        large_listings = 0
        TracePoint.trace(:c_return) { large_listings += 1 if _1.method_id == :children && _1.return_value.size > 99 }
        300.times { File.write("data/new#{_1}", File.read("data/old#{_1}")) unless File.exist?("data/new#{_1}") }
        p [large_listings, File.open("data/huge", &:gets)]
      RUBY
    end
  end

  describe "text" do
    it "converts line ends by the open mode alone" do
      write "a" => "1\r\n\r\n\0\r2\r\n\r\n\r\n3"
      expect_values(<<~'RUBY', "require 'csv'; require 'pathname'")
        [File.read("a"), Pathname("a").read, IO.foreach("a").to_a.join, open("a").each_char.to_a.join, open("a", "r+:UTF-8").each_byte.to_a.pack("c*")].uniq # => ["1\n\n\u0000\r2\n\n\n3"]
        [File.binread("a"), File.read("a", mode: "rb"), open("a", binmode: true).read, open("a").binmode.read, open("a").read(99)].map(&:size).uniq # => [15]
        [File.readlines("a", chomp: true), File.readlines("a", ""), open("a").readlines("\n\n\n", chomp: true)].map(&:size) # => [6, 3, 2]
        f = open("a"); [f.gets(2), f.readline, f.pos, f.getbyte, f.rewind, f.gets && $_, f.lineno] # => ["1\n", "\n", 5, 0, 0, "1\n", 1]
        o = Object.new; def o.gets = yield; o.gets { 1 } # => 1
        [File.write("b", "1\n"), open("b", "a") { _1.puts 2; _1.printf("3\n"); _1.putc 10 }, File.binread("b")] # => [2, 10, "1\r\n2\r\n3\r\n\r\n"]
        File.binwrite("b", "\n"); open("b", "ab") { _1.puts }; File.write("b", "\n", mode: "ab"); File.size("b") # => 3
        open("b", "w") { Marshal.dump([5, "\r\n"], _1) }; [open("b") { Marshal.load(_1) }, Marshal.load(File.binread("b"))].uniq # => [[5, "\r\n"]]
        CSV.open("b", "w") { _1 << [1, 2] << [3, 4] }; CSV.read("b") # => [["1", "2"], ["3", "4"]]
      RUBY
      expect(compat("p DATA.readlines\r\n__END__\r\n1\r\n")).to eq %(["1\\n"]\n)
    end

    it "gives back any bytes as they were written" do
      expect(compat(<<~'RUBY')).to eq "[true]\n"
        random = Random.new(2)
        # Windows' own text mode ends a file at 26.
        alphabet = [13, 10, *(26 unless RUBY_PLATFORM.include?("mingw")), 0, 0x93, 0x87, 65, 255]
        readers = [:read, -> { _1.to_a.map(&:b).join }, -> { _1.each_line(2).map(&:b).join },
                   -> { _1.each_char.map(&:b).join }, -> { _1.each_byte.to_a.pack("C*") }]
        results = Array.new(400) do
          bytes = Array.new(random.rand(12)) { alphabet.sample(random:) }.pack("C*")
          File.open("save", "w") { _1.write(bytes) }
          readers.map { File.open("save", &_1).b } << File.read("save").b == [bytes] * 6 || bytes
        end
        p results.uniq
      RUBY
    end

    it "marks Shift_JIS as that, wherever it starts, and leaves UTF-8 and named encodings alone" do
      sjis = "表,島\r\n".encode("Windows-31J")
      write "sjis" => sjis, "late" => ("a\r\n" * 30_000) + sjis.b, "utf8" => "a#{"島" * 30_000}"
      expect_values(<<~'RUBY', "require 'csv'; def utf8(*texts) = texts.map { _1.encode('UTF-8') }.uniq")
        utf8(File.read("sjis"), open("sjis").gets, File.readlines("late").last, File.read("late").lines.last) # => ["表,島\n"]
        utf8(open("sjis").getc, open("late").each_char.to_a[-4], open("sjis", "r:bom|utf-8").getc, CSV.read("sjis")[0][0]) # => ["表"]
        [File.read("utf8"), File.read("sjis", encoding: "UTF-8")].map { _1.encoding.name } # => ["UTF-8", "UTF-8"]
        utf8(open("sjis", "r:Windows-31J:UTF-8", &:read)) # => ["表,島\n"]
      RUBY
    end
  end

  describe "a bare proc" do
    it "is the method's block, whatever its parameters and wherever it stands" do
      heads = ["def a\n", "def a # 最初\n", "def a()", "def a(\n)", "def a b = (1),\n c = ')'\n", "def a(*, k: 1 # )\n)",
               "def a(&given)", "def a(&)", "def a(...)", "def self.a(**nil)", "def a(b = <<X)\n)\nX\n", "def a k: 1;"]
      uses = ["proc.call", "proc().call", "Proc.new.call", "::Proc::new.call", "Kernel.proc[]", "lambda.call",
              "3.instance_eval(&proc)", "[1].sum { proc.call(proc { 5 }) }", "Integer \"\#{proc.call}\""]
      bodies = heads.product(uses).map { |head, use| "#{head} #{use} end" }
      bodies += ["def a = proc.call", "def a(b = Proc.new) = b.call", "def a(b: proc, &c) = b.call"]
      write "old.rb" => bodies.map { "Module.new do\nextend self\n#{_1}\n$all << a { 7 }\nend\n" }.join
      expect(compat("$all = []; require_relative 'old'; p $all.size, $all.uniq")).to eq "#{bodies.size}\n[7]\n"
    end

    it "is mended in files as Windows' editors save them" do
      code = "\uFEFFdef NAME(a, # 島\r\n b)\r\n [proc.call, <<~X]\r\n  \#{proc.call}\r\n X\r\nend\r\n"
      write "old.rb" => code.sub("NAME", "one")
      expect(compat("#{code.sub("NAME", "two")}load 'old.rb'; p one(0, 0) { 1 }, two(0, 0) { 2 }"))
        .to eq %([1, "1\\n"]\n[2, "2\\n"]\n)
    end

    it "leaves a class's own alone, and still raises where there is no block" do
      own = "class A; attr_accessor :proc; def a = { proc: }[:proc] && proc; def b = defined?(proc); end"
      expect_values(<<~RUBY, "#{own}; def c = proc")
        A.new.tap { _1.proc = 1 }.then { [_1.a, _1.a { 2 }, _1.b] } # => [1, 1, "method"]
        (c rescue $!.class) # => ArgumentError
      RUBY
    end

    it "leaves the main script a main script" do
      write "sub/ship.rb" => "SHIP = 1", "sub/game.rb" => <<~RUBY.encode("Windows-31J")
        #!/usr/bin/ruby
        # coding: Shift_JIS
        def on(name = "表") = proc
        local = Dir.chdir("/")
        require_relative "ship"
        p [on { SHIP }.call, $0, __FILE__, __dir__, __LINE__, caller, DATA.read, TOPLEVEL_BINDING.local_variables]
        return
        __END__
        data
      RUBY
      facts = [1, "sub/game.rb", "sub/game.rb", "#{Dir.pwd}/sub", 6, [], "data\n", [:local]]
      expect(dxruby("sub/game.rb", "--compat", env: { "TMPDIR" => "#{Dir.pwd}/sub" }))
        .to match ["#{facts}\n", "", be_success]
      expect(Dir.children("sub")).to contain_exactly("ship.rb", "game.rb")
    end
  end
end
