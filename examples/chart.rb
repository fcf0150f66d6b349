# frozen_string_literal: true

# Draws a chart without a window, and saves it as chart.png. The figures are made up.
require "dxruby_rs"

MONTHS = %w[Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec].freeze
PLAYERS = [12, 18, 16, 27, 35, 33, 48, 61, 55, 68, 74, 89].freeze
GOAL = [10, 15, 20, 25, 30, 36, 42, 48, 54, 60, 66, 72].freeze
SHARES = { "Linux" => [46, "#4f46e5"], "Windows" => [33, "#06b6d4"], "macOS" => [21, "#f59e0b"] }.freeze
INK = [30, 41, 59].freeze
GREY = [100, 116, 139].freeze

chart = RenderTarget.new(960, 440, [241, 245, 249])
font = Font.new(14)
label = ->(x, y, text, color = GREY) { chart.draw_font(x - (font.get_width(text) / 2), y - 7, text, font, color:) }

{ "Players, in thousands" => [24, 620], "By system" => [668, 268] }.each do |title, (x, width)|
  chart.draw_rect(x, 30, width, 390, radius: 16, fill: "#0f172a22", blur: 8)
  chart.draw_rect(x, 24, width, 390, radius: 16, fill: "white").draw_font(x + 24, 44, title, Font.new(22), color: INK)
end

place = ->(value, month) { [92 + (month * 47), 360 - (value * 2.6)] }
0.step(100, 25) do |value|
  y = place[value, 0].last
  chart.draw_rect(80, y, 540, 1, fill: "#e2e8f0")
  label[56, y, value.to_s]
end
MONTHS.each_with_index { |name, month| label[place[0, month].first, 384, name] }

points, goal = [PLAYERS, GOAL].map { |values| values.each_with_index.map { |value, month| place[value, month] } }
curve = DXRubyRS::Path.new.move_to(*points.first)
points.each_cons(2) { |(x1, y1), (x2, y2)| curve.curve_to(x1 + 20, y1, x2 - 20, y2, x2, y2) }
area = curve.dup.line_to(*place[0, 11]).line_to(*place[0, 0])
chart.draw_path(area, fill: DXRubyRS::Gradient.linear(0, 120, 0, 360, ["#4f46e566", "#4f46e500"]))
chart.draw_polyline(goal, stroke: "#f59e0b", width: 2, dash: [6, 6], cap: :round)
chart.draw_path(curve, stroke: "#4f46e5", width: 3)
points.each { |x, y| chart.draw_ellipse(x, y, 4.5, fill: "white", stroke: "#4f46e5", width: 2) }
label[596, 204, "Goal", [217, 119, 6]]

from = -90
SHARES.each_with_index do |(name, (percent, color)), row|
  to = from + (percent * 3.6)
  chart.draw_path(DXRubyRS::Path.new.arc(802, 196, 78, from + 11, to - 11), stroke: color, width: 24, cap: :round)
  chart.draw_ellipse(732, 326 + (row * 28), 6, fill: color)
  chart.draw_font(748, 319 + (row * 28), name, font, color: INK)
  label[862, 326 + (row * 28), "#{percent}%"]
  from = to
end

chart.to_image.save("chart.png")
