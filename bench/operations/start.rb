# frozen_string_literal: true

ruby = lambda do |code|
  environment = { "DXRUBY_HEADLESS" => "1", "DXRUBY_RENDERER" => "cpu" }
  -> { system(environment, RbConfig.ruby, "-I", File.expand_path("../../lib", __dir__), "-e", code, exception: true) }
end
first_frame = "require 'dxruby'; Window.draw_font(0, 0, '得点', Font.default); Window.update"

time("start, to the end of require", ["Ruby alone", ruby["nil"]], &ruby["require 'dxruby'"])
time("start, to the first frame with text", ["Ruby alone", ruby["nil"]], &ruby[first_frame])
