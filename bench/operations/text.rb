# frozen_string_literal: true

font = Font.new(24)
target = RenderTarget.new(640, 480)
image = Image.new(640, 480)
line = "Score 0123456789 得点"
strip = Image.new(font.get_width(line), 24, C_RED)
copy = ["copy of its box", -> { image.copy_rect(0, 0, strip) }]
serial = 0

time_call "Font.new", Font, "new(24)"
time_call "Font#get_width, 19 characters", font, "get_width(things[i])", [line]
time_call "Input.key_down?", Input, "key_down?(zs[i])"
time("draw_font, 19 characters", copy) { target.draw_font(0, 0, line, font).discard }
time("draw_font_ex with edge, the same text", copy) { target.draw_font_ex(0, 0, line, font, edge: true).discard }
time("draw_font_ex with edge, new text", copy) do
  target.draw_font_ex(0, 0, "Score #{serial += 1} 得点", font, edge: true).discard
end
time("Image#draw_font, 19 characters", copy) { image.draw_font(0, 0, line, font) }

arabic = "مرحبا بالعالم ١٢٣"
speech = "The bridge was lost in the winter of the long rain, and nobody has crossed the river since. " * 3
time("draw_font, Arabic, the same text", copy) { target.draw_font(0, 0, arabic, font).discard }
time("draw_font, Arabic, new text", copy) { target.draw_font(0, 0, "#{arabic} #{serial += 1}", font).discard }
time("draw_paragraph, 276 characters, the same text", copy) do
  target.draw_paragraph(0, 0, speech, font, width: 600).discard
end
time("draw_paragraph, 276 characters, new text", copy) do
  target.draw_paragraph(0, 0, "#{speech}#{serial += 1}", font, width: 600).discard
end
time("draw_paragraph with edge, revealed further each time", copy) do
  target.draw_paragraph(0, 0, speech, font, width: 600, edge: true, reveal: (serial += 1) % 276).discard
end
time("draw_font under a camera that zooms", copy) do
  target.transform(scale: 1 + ((serial += 1) % 600 / 200.0)) { target.draw_font(0, 0, line, font) }.discard
end
book = speech * 3800
time("Font#measure, a new megabyte", ["String#split", -> { book.split }]) do
  font.measure("#{book}#{serial += 1}", width: 600)
end
