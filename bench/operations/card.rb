# frozen_string_literal: true

require "stringio"
require File.expand_path("../../examples/card", File.dirname(__FILE__))

title = "Drawing pictures on a server, in thirty lines of Ruby"
serial = 0
ours = -> { card("#{title} #{serial += 1}", "5 min read") }
in_threads = ->(count) { Array.new(count) { Thread.new { (8 / count).times { ours.call } } }.each(&:join) }
time("1200x630 social card, from two threads", ["from one", -> { in_threads[1] }], count: 8) { in_threads[2] }

begin
  require "pango"
rescue LoadError
  return
end

# Cairo reads no JPEG or SVG, so it gets both pictures ready. It has no blur, so its shadow is a stack of boxes.
photograph, logo = [Image.load(PHOTOGRAPH), LOGO].map { Cairo::ImageSurface.from_png(StringIO.new(_1.encode(:png))) }
sky = Cairo::LinearPattern.new(0, 0, 1200, 630)
{ 0 => "#4338ca", 0.5 => "#be185d", 1 => "#fb923c" }.each { |offset, color| sky.add_color_stop(offset, color) }
write = lambda do |context, text, size, y|
  layout = context.create_pango_layout
  layout.font_description = Pango::FontDescription.new("Sans #{size}px")
  layout.width = 580 * Pango::SCALE
  layout.text = text
  context.set_source_color("#1e1b4b").move_to(510, y).show_pango_layout(layout)
end
theirs = lambda do
  surface = Cairo::ImageSurface.new(:rgb24, 1200, 630)
  context = Cairo::Context.new(surface).set_source(sky).paint.set_source_rgba(0.1, 0.1, 0.3, 0.08)
  -25.step(25, 5) do |out|
    context.rounded_rectangle(60 - out, 80 - out, 1080 + (2 * out), 510 + (2 * out), 32 + out)
    context.fill
  end
  context.set_source_color("white").rounded_rectangle(60, 60, 1080, 510, 32)
  context.fill
  context.save do
    context.arc(280, 315, 160, 0, 2 * Math::PI).translate(67, 155).scale(320 / 540.0, 320 / 540.0)
    context.set_source(photograph).fill
  end
  context.set_source_color("#be185d").set_line_width(5).arc(280, 315, 170, 0, 2 * Math::PI).stroke
  context.set_source(logo, 510, 466).paint
  write[context, "#{title} #{serial += 1}", 52, 160]
  write[context, "5 min read", 28, 470]
  StringIO.new.tap { surface.write_to_png(_1) }.string.tap { surface.finish }
end
time("1200x630 social card", ["cairo and pango", theirs], &ours)
