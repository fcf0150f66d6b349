# frozen_string_literal: true

RSpec.describe "A system font that is built like Apple Color Emoji", :once, :in_empty_folder,
               unix: "it is installed through fontconfig" do
  it "draws its bitmaps and not its empty outlines, mirrored and shared ones too" do
    FileUtils.cp("#{__dir__}/fixtures/fonts/like_apple.ttc", ".")
    File.write("fonts.conf", "<fontconfig><dir>#{Dir.pwd}</dir></fontconfig>")
    halves = output_of(<<~'RUBY', env: { "FONTCONFIG_FILE" => "#{Dir.pwd}/fonts.conf" })
      [20, 48, 200].product(["\u{10fff0}", "\u{10fff1}", "\u{10fff2}"]) do |size, emoji|
        image = Image.new(size, size, C_BLACK).draw_font(0, 0, emoji, Font.new(size))
        print [size / 4, size * 3 / 4].map { image[_1, size / 2] == C_GREEN ? "G" : "." }.join, " "
      end
    RUBY
    expect(halves.split).to eq %w[G. .G G.] * 3
  end
end
