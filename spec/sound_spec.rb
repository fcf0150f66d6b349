# frozen_string_literal: true

RSpec.describe Sound, :once, :in_empty_folder do
  before { write_wav("tone.wav", 441, 1) }

  def loud(path = "tone.wav") = "sound = Sound.new(#{path.inspect}).set_volume(255)"
  def convert(name) = Tools.run("sox", "tone.wav", name)

  [{ bits: 8, rate: 11_025 }, { rate: 22_050 }, { bits: 24, rate: 48_000 }, { bits: 32 },
   { bits: 32, float: true }].each do |kind|
    it "plays a WAV of #{kind} once, at its pitch and level" do
      write_wav("kind.wav", 440, 0.3, **kind)
      left, right = mix("#{loud("KIND.wav")}.play; wait 0.5")
      expect([pitch(left), decibels(part(left, 0, 0.3))]).to match [be_within(0.5).of(440), be_within(0.2).of(0)]
      expect([right == left, part(left, 0.301, 0.5).uniq, left.size]).to eq [true, [0], 22_050]
    end
  end

  %w[wav ogg flac mp3].each do |format|
    it "plays #{format} by its content" do
      File.rename("copy.#{format}".tap { convert(_1) }, "sound.dat")
      left, = mix("Sound.load_from_memory(File.binread('sound.dat'), TYPE_WAV).set_volume(255).play; wait 0.6")
      expect([pitch(left.drop(9000)),
              decibels(part(left, 0.2, 0.6))]).to match [be_within(0.5).of(441), be_within(0.6).of(0)]
    end
  end

  %w[wav ogg flac].each do |format|
    it "loops #{format} with no gap, as often as it is told" do
      convert("copy.#{format}")
      left, = mix("#{loud("copy.#{format}")}; sound.loop_count = 1; sound.play; wait 2.2")
      errors = (44_000..44_200).map { (left[_1] - (Math.sin(2 * Math::PI * _1 / 100) / 2)).abs }
      expect([errors.max, decibels(part(left, 1.9, 2)), part(left, 2.001, 2.2).uniq]).to match [be < 0.06, be > -1, [0]]
    end

    it "refuses a truncated #{format}" do
      File.binwrite("cut", File.binread("copy.#{format}".tap { convert(_1) }).then { _1[0, _1.size * 9 / 10] })
      expect { Sound.new("cut") }.to raise_error(DXRubyError, /cannot load cut: the file is (cut short|damaged)/)
    end
  end

  it "has its volume in decibels, 230 by default" do
    left, = mix(<<~RUBY)
      sound = Sound.new('tone.wav').play; wait 0.2
      sound.set_volume(128); wait 0.2
      sound.set_volume(999); wait 0.2
    RUBY
    levels = [0.05, 0.25, 0.45].map { decibels(part(left, _1, _1 + 0.1)) }
    expect(levels).to match([-9.4, -47.8, 0].map { be_within(0.1).of(_1) })
  end

  it "fades evenly in decibels" do
    left, = mix("#{loud}.play.set_volume(128, 800); wait 1")
    levels = [0.2, 0.4, 0.9].map { decibels(part(left, _1 - 0.01, _1 + 0.01)) }
    expect(levels).to match([-12, -23.9, -47.8].map { be_within(0.3).of(_1) })
  end

  it "pans by taking decibels off the other side" do
    expect(mix("#{loud}; sound.pan = 600; sound.play; wait 0.2").map { decibels(_1).round(1) }).to eq [-6, 0]
  end

  it "follows frequency in pitch and speed, from its start" do
    left, = mix("#{loud}; sound.frequency *= 2; sound.start = 768; sound.play; wait 0.4")
    expect([pitch(left), left.rindex(&:nonzero?)]).to match [be_within(1).of(882), be_within(3).of(11_025)]
  end

  it "overlaps itself, stops all at once, and plays on as garbage" do
    left, = mix(<<~RUBY)
      #{loud}.set_volume(239).play.play; wait 0.2
      sound.stop; wait 0.2
      Sound.new('tone.wav').play; GC.start; wait 0.2
    RUBY
    expect([decibels(part(left, 0, 0.2)), part(left, 0.205, 0.4).uniq, decibels(part(left, 0.4, 0.6))])
      .to match [be_within(0.1).of(0), [0], be_within(0.1).of(-9.4)]
  end

  it "drops the oldest of too many plays" do
    write_wav("quiet.wav", 0, 1)
    left, = mix(<<~RUBY)
      #{loud}.play; wait 0.1
      quiet = Sound.new('quiet.wav'); 5000.times { quiet.play }; wait 0.1
      sound.play; wait 0.1
    RUBY
    expect([part(left, 0.1, 0.2).uniq, decibels(part(left, 0.2, 0.3))]).to match [[0], be_within(0.1).of(0)]
  end

  it "plays a WAV whose sizes are wrong, or claim gigabytes" do
    file = File.binread("tone.wav")
    [[4, 999_999], [4, 0], [40, 0xffff_ffff], [40, file.size]].each do |at, size|
      File.binwrite("odd.wav", file.dup.tap { _1[at, 4] = [size].pack("V") })
      expect(mix("#{loud("odd.wav")}.play; wait 1.1").first.rindex(&:nonzero?)).to eq 44_099
    end
  end

  it "names a missing or foreign file, and survives damaged ones" do
    expect { Sound.new("none.wav") }.to raise_error(DXRubyError, /none.wav: No such file/)
    expect { Sound.new(__FILE__) }.to raise_error(DXRubyError, /sound_spec.rb: it is not a WAV/)
    write_midi("a.mid", [[0, 0x90, 69, 99], [96, 0x80, 69, 0]])
    %w[a.ogg a.flac a.mp3].each { convert(_1) }
    expect(output_of(<<~RUBY)).to eq "[]"
      random = Random.new(1)
      errors = Dir["*"].product([*1..60]).filter_map do |name, _|
        file = File.binread(name).tap { |it| 2.times { it.setbyte(random.rand([it.size, 120].min), random.rand(256)) } }
        Sound.load_from_memory(file, 0).play.tap { Window.update }.dispose && nil
      rescue DXRubyError => e
        e.message
      end
      p errors.grep_v(/cannot load/)
    RUBY
  end

  it "carries on without a device, with one warning unless headless",
     unix: "it hides the device through ALSA, and forks" do
    File.write("none.conf", "")
    script = ["-rdxruby", "-e",
              "3.times { Sound.new('tone.wav').play }; Process.wait(fork { Sound.new('tone.wav').play })"]
    env = { "ALSA_CONFIG_PATH" => "#{Dir.pwd}/none.conf", "PULSE_SERVER" => "unix:#{Dir.pwd}/none" }
    expect(run_ruby(*script, env: env.merge("DXRUBY_HEADLESS" => nil))[1].lines).to match [/no sound device/]
    expect(run_ruby(*script, env:)).to match ["", "", be_success]
  end

  describe "MIDI" do
    let(:built_in) { { "DXRUBY_SOUNDFONT" => "builtin" } }
    let(:scale) { [[0, 0xc0, 73], *[69, 76, 81].flat_map { [[0, 0x90, _1, 110], [96, 0x80, _1, 0]] }] }

    def pitches(samples, *times) = times.map { pitch(part(samples, _1, _1 + 0.1)) }
    def in_tune(*frequencies) = frequencies.map { be_within(0.8).percent_of(_1) }

    { "the built-in bank" => "builtin",
      "a SoundFont" => "#{Tools::LINUX_ROOT}/usr/share/sounds/sf2/TimGM6mb.sf2" }.each do |name, font|
      it "is in tune with #{name}, follows the tempo, and loops" do
        write_midi("SCALE.MID", [[96, 0xff, 0x51, 3, 0x05, 0xb8, 0xd8]], scale)
        left, = mix("#{loud("scale.mid")}.play; wait 1.8", "DXRUBY_SOUNDFONT" => font)
        expect(pitches(left, 0.35, 0.78, 1.15, 1.6)).to match in_tune(440, 659.3, 880, 440)
      end
    end

    it "starts and loops at ticks, and then plays to the end" do
      write_midi("a.mid", scale)
      left, = mix(<<~RUBY, built_in)
        #{loud("a.mid")}
        sound.start, sound.loop_start, sound.loop_end, sound.loop_count = 768, 768, 1536, 1
        sound.play; wait 4
      RUBY
      expect([*pitches(left, 0.3, 0.8, 1.3), part(left, 3.6, 4).uniq]).to match [*in_tune(659.3, 659.3, 880), [0]]
    end

    it "has a voice for every family and drum, with nothing installed" do
      notes = (0..15).map { [[0, 0xc0, _1 * 8], [0, 0x90, 57, 110], [48, 0xb0, 120, 0]] } +
              (35..81).map { [[0, 0x99, _1, 110], [12, 0xb9, 120, 0]] }
      write_midi("all.mid", [[0, 0xb0, 91, 0], [0, 0xb9, 91, 0], *notes.flatten(1)])
      left, = mix("#{loud("all.mid")}.play; wait 7", built_in)
      expect(pitches(left, *(0..15).map { (_1 * 0.25) + 0.14 })).to match in_tune(*[220] * 16)
      expect((0..46).map { decibels(part(left, 4 + (_1 / 16.0), 4.05 + (_1 / 16.0))) }).to all be > -40
    end

    it "ends if it has no length, and is refused if it is cut short" do
      write_midi("empty.mid", [])
      expect(mix("#{loud("empty.mid")}.play; wait 0.1").flatten.uniq).to eq [0]
      write_midi("a.mid", scale)
      expect do
        Sound.load_from_memory(File.binread("a.mid")[0..-9], TYPE_MIDI)
      end.to raise_error(DXRubyError, /cut short/)
      expect { Sound.new("tone.wav").loop_end = 5 }.to raise_error(DXRubyError, /only MIDI/)
    end

    it "names a SoundFont that cannot be used" do
      write_midi("a.mid", scale)
      expect(output_of("Sound.new('a.mid') rescue puts $!",
                       env: { "DXRUBY_SOUNDFONT" => "tone.wav" })).to include "names tone.wav"
    end
  end

  it "restarts a SoundEffect, which is not attenuated and can loop" do
    left, = mix(<<~RUBY)
      effect = SoundEffect.new(100, WAVE_SIN) { [440, 128] }; effect.play.play(true); wait 0.4
      effect.stop; wait 0.1
    RUBY
    expect([pitch(left.drop(9000)), decibels(part(left, 0, 0.4)), part(left, 0.405, 0.5).uniq])
      .to match [be_within(0.5).of(440), be_within(0.1).of(0), [0]]
    expect { SoundEffect.new(5, WAVE_SIN, 0) { [1, 1] } }.to raise_error(DXRubyError, /resolution/)
  end

  it "serves Ayame" do
    left, = mix(<<~RUBY)
      require "ayame"
      music = Ayame.new("tone.wav").predecode.set_volume(50).play(1, 0); wait 0.5
      music.pause; Ayame.update; wait 0.5
      abort unless music.pausing?
      music.resume; wait 0.6
      abort unless music.finished?
      music.play(0, 0).fade_out(0.2); wait 0.4
      abort if music.playing?
    RUBY
    expect([[0, 0.5], [0.51, 1], [1.01, 1.49], [1.5, 1.6], [1.81, 2]].map do |span|
             decibels(part(left, *span)).then do |level|
               level.round if level.finite?
             end
           end)
      .to eq [-6, nil, -6, nil, nil]
  end
end
