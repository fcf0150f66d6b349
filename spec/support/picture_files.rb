# frozen_string_literal: true

require "zlib"

# Picture files, made by ImageMagick or byte by byte.
module PictureFiles
  module_function

  def convert(*words, input: "") = Tools.run("convert", *words, input:)

  # What ImageMagick makes of its arguments.
  def magick_image(*words)
    header, rgba = convert(*words, *%w[-colorspace srgb -type truecoloralpha -depth 8 pam:-]).split("ENDHDR\n", 2)
    Image.from_rgba(header[/WIDTH (\d+)/, 1].to_i, header[/HEIGHT (\d+)/, 1].to_i, rgba)
  end

  def png_chunk(name, data) = [data.bytesize, name, data, Zlib.crc32(name + data)].pack("Na4a*N")

  # RGBA, whatever `rows` holds.
  def png(width, height, rows, *chunks)
    ["\x89PNG\r\n\x1a\n".b, png_chunk("IHDR", [width, height, 8, 6, 0, 0, 0].pack("NNC5")), *chunks,
     png_chunk("IDAT", Zlib.deflate(rows)), png_chunk("IEND", "")].join
  end

  # A BMP without its first header. Three masks follow the usual header, and four are part of a longer one.
  def dib(width, height, bits, pixels, masks: [], header: 40, compression: masks.empty? ? 0 : 3)
    fields = [header, width, height, 1, bits, compression].pack("Vl<2vvV").ljust(40, "\0") + masks.pack("V*")
    fields.ljust(header, "\0") + pixels
  end

  def bmp(width, height, bits, pixels, **options)
    body = dib(width, height, bits, pixels, **options)
    ["BM", 14 + body.bytesize, 0, 14 + body.bytesize - pixels.bytesize].pack("a2V3") + body
  end

  # `format` is the flags, the four-letter code, the bits of a pixel, and the masks.
  def dds(width, height, format, pixels)
    ["DDS ", 124, 0x1007, height, width].pack("a4V4").ljust(76, "\0") + [32, *format, 0x1000].pack("V9x16") + pixels
  end

  # Every frame is one black pixel, unless it claims otherwise.
  def gif(width, height, frames, frame_side: 1)
    frame = [0x2c, 0, 0, frame_side, frame_side, 0, 2, 2, 0x44, 1, 0].pack("Cv4C6")
    ["GIF89a", width, height, 0x80].pack("a6vvCx8") + (frame * frames) + ";".b
  end

  def riff_chunk(name, data) = [name, data.bytesize, data].pack("a4Va*x#{data.bytesize % 2}")

  # `flags` is 2 for an animation, and 8 for an EXIF tag.
  def extended_webp(width, height, flags, *chunks)
    riff_chunk("RIFF", ["WEBP", riff_chunk("VP8X", [flags, width - 1, height - 1].pack("Vvxvx")), *chunks].join)
  end

  def exif(orientation) = ["MM", 42, 8, 1, 0x112, 3, 1, orientation].pack("a2nNnnnNnx6")

  def svg(body, attributes = 'width="20" height="20"') = <<~SVG
    <svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" #{attributes}>#{body}</svg>
  SVG

  def data_address(bytes) = "data:image/png;base64,#{[bytes].pack("m0")}"
end
