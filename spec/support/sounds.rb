# frozen_string_literal: true

# Making sound files, and measuring the mix.
module Sounds
  RATE = 44_100

  # A sine at half of full scale.
  def write_wav(path, hz, seconds, rate: RATE, bits: 16, float: false)
    levels = Array.new((rate * seconds).round) { Math.sin(2 * Math::PI * hz * _1 / rate) / 2 }
    data = float ? levels.pack("e*") : levels.map { integer_sample(_1, bits) }.join
    format = [16, float ? 3 : 1, 1, rate, rate * bits / 8, bits / 8, bits].pack("Vv2V2v2")
    File.binwrite(path, ["RIFF", 36 + data.size, "WAVEfmt ", format, "data", data.size, data].pack("a4Va8a*a4Va*"))
  end

  def integer_sample(level,
                     bits)
    bits == 8 ? [(level * 127).round + 128].pack("C") : [level * (2**31)].pack("l<")[-bits / 8..]
  end

  # Each track lists a delay in ticks, 96 to a quarter note, and then that event's bytes.
  def write_midi(path, *tracks)
    chunks = tracks.map do |events|
      data = [*events, [0, 0xff, 0x2f, 0]].map { |delay, *bytes| [delay, *bytes].pack("wC*") }.join
      ["MTrk", data.size, data].pack("a4Na*")
    end
    File.binwrite(path, ["MThd", 6, tracks.size > 1 ? 1 : 0, tracks.size, 96].pack("a4Nn3") + chunks.join)
  end

  # The left and the right of what a script plays. It lets time pass with `wait(seconds)`.
  def mix(script, env = {})
    output_of("def wait(seconds) = (seconds * 60).round.times { Window.update }\n#{script}",
              env: env.merge("DXRUBY_AUDIO" => "mix.wav"))
    File.binread("mix.wav").unpack("@44s<*").map { _1 / 32_768.0 }.each_slice(2).to_a.transpose
  end

  def part(samples, from, to) = samples[(from * RATE).round...(to * RATE).round]

  # Relative to the sine of `write_wav`.
  def decibels(samples) = 10 * Math.log10(samples.sum { _1 * _1 } / samples.size * 8)

  # From the shortest shift at which the wave matches itself.
  def pitch(samples)
    match = (0..500).map { |shift| (0...1500).sum { samples[_1] * samples[_1 + shift] } }
    shift = (20...500).find { match[_1] > match[0] * 0.8 && match[_1] >= match.values_at(_1 - 1, _1 + 1).max }
    before, peak, after = match[shift - 1, 3]
    RATE / (shift + ((before - after) / (2 * (before - (2 * peak) + after))))
  end
end
