# frozen_string_literal: true

# soak.rb FRAMES makes resources in every frame and disposes none. It fails unless resident memory levels off.
ENV["DXRUBY_HEADLESS"] = "1"
require "dxruby_rs"
require "tmpdir"

LIMIT_MB = 400
frames = Integer(ARGV.fetch(0))
sound = Dir.mktmpdir { |folder| File.binread("#{folder}/a.wav".tap { SoundEffect.new(500) { [440, 99] }.save(_1) }) }

resident = Array.new(frames) do |frame|
  image = Image.new(640, 480, [frame % 256, 0, 0])
  target = RenderTarget.new(640, 480).draw(0, 0, image)
  target.draw_font(0, 0, "frame #{frame} #{(0x4e00 + (frame % 5000)).chr("UTF-8")}", Font.new(12 + (frame % 60)))
  Sound.load_from_memory(sound, TYPE_WAV).play
  DXRubyRS.lose_device if frame % 250 == 249
  Window.draw(0, 0, target)
  Window.update
  File.read("/proc/self/status")[/VmRSS:\s*(\d+)/, 1].to_i / 1024
end

peaks = resident.each_slice((frames / 5.0).ceil).map(&:max)
puts "#{DXRubyRS.renderer}: peak resident MB in each fifth of #{frames} frames: #{peaks.join(", ")}"
abort "memory passed #{LIMIT_MB} MB" if peaks.max > LIMIT_MB
abort "memory keeps growing" if peaks.last > peaks[1..3].max * 1.25
