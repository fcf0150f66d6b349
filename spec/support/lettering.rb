# frozen_string_literal: true

# Looking at white text on black.
module Lettering
  def noto(size = 20, **options) = Font.new(size, "Noto Sans", auto_fitting: true, **options)

  def paragraph(text, font = noto, size: [200, 40], at: [4, 4], **options)
    render(*size, C_BLACK) { _1.draw_paragraph(*at, text, font, **options) }
  end

  # The stretches of columns that have ink.
  def ink_columns(image) = stretches(pixels(image).transpose)

  def ink_rows(image) = stretches(pixels(image))

  def stretches(lines)
    inked = lines.each_index.select { |index| lines[index].any? { |_, *rgb| rgb.max > 40 } }
    inked.slice_when { |a, b| b > a + 1 }.map { _1.first.._1.last }
  end

  def colourful?(image) = pixels(image).flatten(1).any? { |_, *rgb| rgb.max - rgb.min > 100 }
end

RSpec.configure { _1.include Lettering }
