# frozen_string_literal: true

# Makes a social card, as a web server would. `ruby card.rb [PHOTOGRAPH]` saves one as card.png.
require "dxruby_rs"

LOGO = Image.load_svg(File.join(__dir__, "logo.svg"), height: 44)
# A drawn stand-in for an upload.
PHOTOGRAPH = File.join(__dir__, "lake.jpg")
TITLE = Font.new(62, "", weight: true)
BYLINE = Font.new(32)

# The bytes of a PNG.
def card(title, byline, photograph = PHOTOGRAPH)
  target = RenderTarget.new(1200, 630)
  target.draw_rect(0, 0, 1200, 630, fill: DXRubyRS::Gradient.linear(0, 0, 1200, 630, %w[#4338ca #be185d #fb923c]))
  target.draw_rect(60, 80, 1080, 510, radius: 32, fill: "#1e1b4b99", blur: 20)
  target.draw_rect(60, 60, 1080, 510, radius: 32, fill: "white")

  portrait = Image.load(photograph).resize(320, 320, fit: :cover)
  target.draw_ellipse(280, 315, 160, fill: portrait).draw_ellipse(280, 315, 170, stroke: "#be185d", width: 5)

  top = 270 - (TITLE.measure(title, width: 580, line_height: 1.2).last / 2)
  target.draw_paragraph(510, top, title, TITLE, width: 580, line_height: 1.2, color: "#1e1b4b")
  target.draw(510, 466, LOGO).draw_paragraph(578, 470, byline, BYLINE, color: "#64748b")
  target.to_image.encode(:png)
end

if $PROGRAM_NAME == __FILE__
  png = card("Drawing pictures on a server, in thirty lines of Ruby", "dxruby_rs · 5 min read", *ARGV)
  File.binwrite("card.png", png)
end
