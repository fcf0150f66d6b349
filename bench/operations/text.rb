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
