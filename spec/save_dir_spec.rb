# frozen_string_literal: true

require "json"
require "zlib"

RSpec.describe "DXRubyRS.save_dir", :in_empty_folder, :once do
  include TheCommand

  let(:data) { File.join(Dir.pwd, "data", "保存") }
  let(:env) do
    temporary = FileUtils.mkdir_p(File.expand_path("tmp")).first
    { "XDG_DATA_HOME" => data, "APPDATA" => data, "TMPDIR" => temporary, "TMP" => temporary }
  end

  # Counts its runs in a save file, and shows all else that it finds.
  let(:game) { <<~'RUBY' }
    require "dxruby"
    folder = DXRubyRS.save_dir("cave")
    p Dir.glob("**/*", File::FNM_DOTMATCH, base: folder).map { |name| File.join(folder.b, name.b) }
         .select { File.file?(_1) }.map { [File.basename(_1), File.binread(_1), File.mtime(_1).to_r] }, rand, Random.new.rand
    File.write("#{folder}/runs", "+", mode: "a")
    Window.loop { File.write("#{DXRubyRS.save_dir("cave")}/last", "x") }
  RUBY

  def contents = Dir.glob("#{data}/**/*").select { File.file?(_1) }.to_h { [_1, File.binread(_1)] }

  it "makes a folder in the user's data folder" do
    expect(output_of("puts DXRubyRS.save_dir('洞窟'.encode('Windows-31J'))", env:)).to eq "#{data}/洞窟"
    expect(Dir.children(data)).to eq ["洞窟"]
  end

  it "finds that in the home folder by default", unix: "Windows has a folder of its own for it" do
    home = { "XDG_DATA_HOME" => nil, "HOME" => Dir.pwd }
    expect(output_of("puts DXRubyRS.save_dir('cave')", env: home)).to eq "#{Dir.pwd}/.local/share/cave"
  end

  it "gives each name a folder of its own, that every system accepts" do
    random = Random.new(1)
    parts = ["/", "\\", ".", "..", " ", "%", "2F", "~", ":", "*", "\0", "\n", "con", "LPT1", "a", "洞"]
    names = (parts + Array.new(400) { Array.new(random.rand(2..4)) { parts.sample(random:) }.join }).uniq
    output_of("#{names.inspect}.each { DXRubyRS.save_dir(_1) }", env:)
    expect(Dir.children(data).size).to eq names.size
    expect(Dir.children(data).grep(/[\\:*\0\n]|[. ]\z|\A(con|lpt1) *(\.|\z)/i)).to be_empty
    expect([Dir.children("data"), Dir.glob("#{data}/*/*")]).to eq [["保存"], []]
  end

  it "names the cause when it cannot" do
    write "#{data}/taken" => ""
    errors = output_of("['', 'a' * 256, nil, 'taken'].each { DXRubyRS.save_dir(_1) rescue p $! }", env:).lines
    expect(errors).to match [/ArgumentError.*1 to 255/, /ArgumentError.*not 256/, /TypeError/, /DXRubyError.*taken/]
  end

  it "gives each replay the folder as it was recorded, and leaves nothing changed or behind" do
    # Windows has only names that are text, and its links need a privilege.
    slot = Gem.win_platform? ? "洞" : "\xff"
    write "#{data}/cave/runs" => "+", "#{data}/cave/slots/#{slot}.dat" => "\0\xfe\r\n", "#{data}/cave/.hidden" => "h"
    File.symlink("slots", "#{data}/cave/linked") unless Gem.win_platform?
    recorded, = dxruby_on(game, "--frames", "3", "--record", "run.dxrec", env:)
    expect(recorded).to include '"runs", "+"', '"\x00\xFE\r\n"', ".hidden"
    write "#{data}/cave/newer" => "n"
    before = contents
    replays = Array.new(2) { dxruby("game.rb", "--replay", "run.dxrec", env:) }
    found = ->(output) { output.scan(/\["[^\[]*?\)\]/).uniq.sort + output.lines.last(2) }
    expect(replays).to all match [satisfy { found[_1] == found[recorded] }, "", be_success]
    expect([contents, contents["#{data}/cave/runs"], Dir.children("tmp")]).to eq [before, "++", []]
  end

  it "writes back what is changed in a folder that stands in for a link" do
    write "real/kept" => "1", "real/changed" => "2", "real/old/gone" => "3", "scratch/stale" => "4"
    expect(output_of(<<~RUBY)).to eq '["changed", "kept", "old"]'
      require "dxruby_rs/play"
      require "fileutils"
      mirror = DXRubyRS.const_get(:Play)::Mirror.new("real", "scratch")
      p Dir.children("scratch").sort
      FileUtils.rm_r("scratch/old")
      Dir.mkdir("scratch/新")
      { "scratch/changed" => "22", "scratch/新/.a" => "5", "real/kept" => "another's" }.each { File.write(_1, _2) }
      mirror.write_back
    RUBY
    expect([Dir.children("real").sort, %w[kept changed 新/.a].map { File.read("real/#{_1}") }])
      .to eq [%w[changed kept 新], %w[another's 22 5]]
  end

  it "refuses a recording whose files would land outside the scratch folder" do
    ["../out", "/out", "a/../../out"].each do |name|
      lines = [{ format: "dxruby_rs recording", version: 2, seed: 1, epoch: 0 },
               ["save_dir", "cave", [[[name].pack("m0"), "", 0]]], ["input", {}]]
      File.binwrite("run.dxrec", Zlib.gzip(lines.map { "#{JSON.generate(_1)}\n" }.join))
      expect(dxruby_on(game, "--replay", "run.dxrec", env:)).to match failure(/damaged/)
    end
  end

  it "refuses to record a folder past the limit" do
    write "#{data}/cave/big" => ""
    File.truncate("#{data}/cave/big", 65 << 20)
    expect(dxruby_on(game, "--frames", "1", "--record", "run.dxrec", env:)).to match failure(/more than 64 MB/)
  end

  it "gives each run of a test a copy of the test's own scratch folder" do
    write "#{data}/cave/runs" => "the player's", "game.rb" => <<~'RUBY'
      require "dxruby"
      Window.loop { Window.draw_pixel(File.size("#{DXRubyRS.save_dir("cave")}/runs"), 0, C_RED) }
    RUBY
    expect(output_of(<<~'RUBY', env:)).to eq %([]\n["ab+", "ab+", "ab"]\ntrue)
      require "dxruby_rs/testing"
      runs = -> { "#{DXRubyRS.save_dir("cave")}/runs" }
      p Dir.children(DXRubyRS.save_dir("cave"))
      File.write(runs.call, "ab")
      paths = []
      2.times { DXRubyRS::Testing.run(frames: 1) { File.write(paths.push(runs.call).last, "+", mode: "a") } }
      p [*paths, runs.call].map { File.read(_1) }
      p DXRubyRS::Testing.run("game.rb", frames: 1)[2, 0] == C_RED
    RUBY
    expect([contents.values, Dir.children("tmp")]).to eq [["the player's"], []]
  end

  { "Window.loop" => "Window.loop { break if $done }",
    "a loop that reads no input" => "Window.create; Window.sync.then { Window.update } until $done" }
    .each do |loop_name, frames|
    it "is as it was while --watch catches up with #{loop_name}, and then the player's own again" do
      folder = File.join(ENV.fetch("XDG_DATA_HOME"), "watched")
      write "#{folder}/runs" => "+", "game.rb" => LiveGame::PROGRAM + <<~'RUBY' + frames
        path = "#{DXRubyRS.save_dir("watched")}/runs"
        puts "version 1 finds #{File.read(path)}"
        File.write(path, "+", mode: "a")
      RUBY
      LiveGame.command("game.rb", "--watch", "--headless") do |live|
        1.upto(3) do |version|
          expect(live.line).to eq "version #{version} finds +\n"
          live.await("File.read(path) == File.read(#{"#{folder}/runs".inspect})")
          live.ask("File.write(path, #{version}, mode: 'a')")
          File.write("game.rb", File.read("game.rb").sub(/version \d/, &:succ)) if version < 3
        end
        live.ask("$done = true")
        live.await_end
      end
      expect(File.read("#{folder}/runs")).to eq "++123"
    end
  end
end
