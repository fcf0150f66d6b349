# frozen_string_literal: true

RSpec.describe "Pictures as other programs save them", :in_empty_folder, :once do
  def convert(*words) = Open3.capture2("convert", *words, binmode: true).first

  before { convert(*%w[-size 37x21 gradient:orange-navy -depth 8 original.png]) }

  {
    "progressive JPEG" => %w[-interlace plane jpg:], "grey JPEG" => %w[-colorspace gray jpg:],
    "CMYK JPEG" => %w[-colorspace cmyk jpg:], "1-bit BMP" => %w[-monochrome bmp3:],
    "4-bit BMP" => %w[-colors 16 -type palette bmp3:], "8-bit BMP" => %w[-type palette -compress none bmp3:],
    "run-length BMP" => %w[-type palette -compress rle bmp3:],
    "16-bit BMP" => %w[-type truecolor -define bmp:subtype=RGB565 bmp:], "24-bit BMP" => %w[-type truecolor bmp3:],
    "32-bit BMP" => %w[-type truecoloralpha bmp:], "OS/2 BMP" => %w[bmp2:], "GIF" => %w[-interlace line gif:],
    "interlaced 16-bit PNG" => %w[-interlace png png48:], "palette PNG" => %w[png8:]
  }.each do |kind, (*options, format)|
    it "loads a #{kind}, whatever its name" do
      convert("original.png", *options, "#{format}saved")
      expected = convert(*%w[saved -colorspace srgb -depth 8 rgb:-]).bytes
      File.rename("saved", "私の 絵.tga")
      loaded = pixels(Image.load("私の 絵.tga")).flatten(1).flat_map { _1.drop(1) }
      expect([loaded.size, loaded.zip(expected).map { |a, b| (a - b).abs }.max]).to match [37 * 21 * 3, be <= 4]
    end
  end
end
