# frozen_string_literal: true

RSpec.describe "Loading and saving by name", :in_empty_folder, :once do
  def save(path, color) = Image.new(1, 1, color).save(path)
  def color_in(path) = Image.load(path)[0, 0]

  it "waits for a reader of the old file, which on Windows would bar the save" do
    save("a.png", C_RED)
    file = File.open("a.png")
    reader = Thread.new { sleep(0.1).then { file.close } }
    save("a.png", C_BLUE)
    reader.join
    expect([color_in("a.png"), Dir.children(".")]).to eq [C_BLUE, ["a.png"]]
  end

  it "saves under the very name that it is given", unix: "Windows takes these names for one" do
    names = ["a.png", "A.png", "a.png.", "が.png", "か\u3099.png", "a\xFF.png", "a\xFE.png"]
    names.each_with_index { |name, index| save(name, [index, 0, 0]) }
    expect(Dir.children(".").map(&:b)).to match_array names.map(&:b)
    expect(names.map { color_in(_1)[1] }).to eq names.each_index.to_a
  end

  it "finds a save's folders as Windows would" do
    Dir.mkdir("Shots")
    save("Shots/a.png", C_RED)
    save("shots\\A.png", C_BLUE)
    save("SHOTS/島.png".encode("Windows-31J"), C_GREEN)
    expect(%w[a A 島].map { color_in("Shots/#{_1}.png") }).to eq [Gem.win_platform? ? C_BLUE : C_RED, C_BLUE, C_GREEN]
  end

  it "names the folder in which it looked for a missing file" do
    Dir.mkdir("Art")
    art = "#{Dir.pwd}/#{Gem.win_platform? ? "art" : "Art"}"
    [-> { Image.load(_1) }, -> { Sound.new(_1) }, -> { Font.install(_1) }].each do |load|
      expect { load["art/none"] }.to raise_error(DXRubyError, end_with("directory (looked in #{art})"))
      expect { load["no/none"] }.to raise_error(DXRubyError, end_with("#{Dir.pwd}/no, which does not exist)"))
    end
  end

  it "blames the program's line", :untyped do
    [-> { Image.load("none") }, -> { save("no/a.png", C_RED) }].each do |call|
      expect(&call).to raise_error(having_attributes(backtrace: start_with(start_with(__FILE__))))
    end
  end

  it "sees each change to a large folder at once" do
    100.times { File.write("filler#{_1}", "") }
    save("seed.png", C_RED)
    50.times do |number|
      File.rename(number.zero? ? "seed.png" : "Pic#{number - 1}.png", "Pic#{number}.png")
      expect(color_in("pic#{number}.PNG")).to eq C_RED
      expect { color_in("pic#{number - 1}.PNG") }.to raise_error(DXRubyError, /No such file/)
    end
  end
end
