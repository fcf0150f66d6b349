# frozen_string_literal: true

# Draws docs/performance.png from the first table of docs/performance.md.
require "dxruby_rs"

DOCS = File.expand_path("../docs", __dir__)
ROW = 30
LEFT = 300
LONGEST_BAR = 470
INK = [40, 40, 40].freeze

header, _rule, *rows = File.read("#{DOCS}/performance.md", encoding: "UTF-8")[/(^\|.*\n)+/].lines.map do |line|
  line.split("|").map(&:strip)
end
# That scene's ratio is mostly the peers' presenting, which ours leaves out.
rows.reject! { _1[1] == "50 32x32" }
column = header.index("cpu vs best peer")
unit = LONGEST_BAR / rows.map { _1[column].to_f }.max
font = Font.new(17)
chart = RenderTarget.new(840, ((rows.size + 2) * ROW) + 10, C_WHITE)
chart.draw_font(12, 10, "Times as fast as the fastest of Gosu, ruby-sdl2 and Ruby2D, without a GPU", font, color: INK)
rows.each.with_index(1) do |row, index|
  ratio = row[column]
  y = (index * ROW) + 16
  right = LEFT + (ratio.to_f * unit)
  chart.draw_font(LEFT - 10 - font.get_width(row[1]), y, row[1], font, color: INK)
  chart.draw_box_fill(LEFT, y - 1, right, y + 18, [40, 110, 190]).draw_font(right + 8, y, ratio, font, color: INK)
end
chart.draw_line(LEFT + unit, ROW + 10, LEFT + unit, chart.height - 24, INK)
chart.draw_font(LEFT + unit - 8, chart.height - 22, "1x", font, color: INK)
chart.to_image.save("#{DOCS}/performance.png")
