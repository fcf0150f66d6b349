# frozen_string_literal: true

require_relative "../../spec/support/sounds"
extend Sounds # rubocop:disable Style/MixinUsage

if %w[Sound.new Sound#play mixer].any? { _1.match?(@filter) } || @filter.source.include?("Sound")
  ENV["DXRUBY_HEADLESS"] = "1"
  write_wav("short.wav", 440, 0.5, rate: 22_050)
  chords = Array.new(1440) do |beat|
    notes = (0..7).map { [0, 0x90 + _1, 48 + ((beat + (_1 * 4)) % 36), 90] }
    [[0, 0x99, 36 + (beat % 7), 99], *notes, [24, 0xb0 + (beat % 8), 123, 0]]
  end
  write_midi("three minutes.mid", chords.flatten(1))
  # sox makes the long files; without it their rows are left out.
  system("sox", "-n", "-r44100", "-c2", "-b16", "three minutes.wav", "synth", "180", "pinknoise", "vol", "0.3")
  system("sox", "three minutes.wav", "three minutes.ogg")
  Dir["*"].each do |name|
    time("Sound.new, #{name}", ["reading the file", -> { File.binread(name) }]) { Sound.new(name).dispose }
  end
  short = Sound.new("short.wav")
  time("Sound#play", ["Sound#stop", -> { short.stop }]) { short.play }

  Window.resize(1, 1)
  second = -> { 60.times { Window.update } }
  short.stop.loop_count = -1
  voices = Array.new(64) { short.play }
  time("Sound mixer, one second of 64 voices and MIDI", ["no voices", lambda {
                                                                        voices.each(&:stop).then do
                                                                          second.call
                                                                        end
                                                                      }], &second)
end
