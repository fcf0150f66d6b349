# frozen_string_literal: true

RSpec.describe "Playback", :once, :in_empty_folder do
  include TheCommand

  before { write_wav("tone.wav", 441, 0.5) }

  def level(samples, from, to) = decibels(part(samples, from, to)).clamp(-99, 99).round

  sounds = { Sound => "Sound.new('tone.wav').set_volume(255)",
             SoundEffect => "SoundEffect.new(500, WAVE_SIN) { [441, 128] }" }

  sounds.each do |kind, sound|
    it "pauses a #{kind}, and resumes it where it was" do
      left, = mix("sound = #{sound}.play; wait 0.2; sound.pause; wait 0.3; sound.resume; wait 0.5")
      expect([level(left, 0, 0.2), level(left, 0.21, 0.5), level(left, 0.51, 0.79), level(left, 0.81, 1)])
        .to eq [0, -99, 0, -99]
    end

    it "starts a paused #{kind} afresh, and has nothing to resume after a stop" do
      left, = mix(<<~RUBY)
        sound = #{sound}.play; wait 0.2
        sound.pause.play; wait 0.6
        sound.play.pause.stop.resume; wait 0.2
      RUBY
      expect([level(left, 0.21, 0.69), level(left, 0.71, 1)]).to eq [0, -99]
    end

    it "scales a #{kind} by its gain, which a copy has too" do
      left, = mix("sound = #{sound}.play; sound.gain = 0.5; wait 0.2; sound.gain = 0; wait 0.2
                   sound.gain = 1.4125; sound.stop.dup.play; wait 0.2")
      expect([level(left, 0, 0.2), level(left, 0.21, 0.4), level(left, 0.41, 0.6)]).to eq [-6, -99, 3]
    end
  end

  it "has a duration and a gain, and refuses a gain that makes no sense" do
    write_midi("a.mid", [[96, 0xff, 0x51, 3, 0x0f, 0x42, 0x40], [96, 0x80, 69, 0]])
    all = [Sound.new("tone.wav"), Sound.new("a.mid"), SoundEffect.new([0] * 441)]
    expect(all.map { [_1.duration, _1.gain, _1.playing?] }).to eq [[0.5, 1, false], [1.5, 1, false], [0.01, 1, false]]
    all.product([-0.1, 101, Float::NAN]).each do |sound, gain|
      expect { sound.gain = gain }.to raise_error(DXRubyError, /gain must be from 0 to 100/)
    end
    all.each(&:dispose).product(%i[pause resume playing? duration gain]).each do |sound, name|
      expect { sound.public_send(name) }.to raise_error(DXRubyError, /disposed/)
    end
  end

  sounds.each do |kind, sound|
    it "says in which frames a #{kind} is playing" do
      expect(play(<<~RUBY, *%w[--headless --frames 99])).to eq "[[false, 5], [true, 10], [false, 5], [true, 20]]\n"
        require "dxruby"
        sound, answers = #{sound}, []
        at_exit { p answers.chunk(&:itself).map { |answer, run| [answer, run.size] }[0..-2] }
        Window.loop do
          { 5 => :play, 15 => :pause, 20 => :resume }[answers.size]&.then { sound.public_send(_1) }
          answers << sound.playing?
        end
      RUBY
    end
  end

  it "lets a loop that waits for a sound end, with no frames and no sound card" do
    script = "require 'dxruby'; sound = Sound.new('tone.wav').play; turns = 0
              (turns += 1) && sleep(0.125) while sound.playing?; p turns"
    expect(Integer(output_of(script))).to be_positive
    expect(play(script, *%w[--headless --record run])).to eq "4\n"
  end

  it "answers in a replay as it did in a recorded run whose frames were uneven", :window do
    script = <<~RUBY
      require "dxruby"
      sound, frames = Sound.new("tone.wav"), 0
      sound.frequency *= 4
      Window.loop do
        IO.select(nil, nil, nil, 0.05) if ENV["UNEVEN"] && frames % 3 == 0
        puts frames if !sound.playing? && sound.play
        frames += 1
      end
    RUBY
    File.write("game.rb", script)
    recorded, = dxruby(*%w[game.rb --frames 30 --record run], env: { "UNEVEN" => "1", **LiveGame.environment })
    expect(recorded.lines).not_to eq %W[0\n 8\n 16\n 24\n]
    expect([recorded.lines.size, play(script, *%w[--headless --replay run])]).to match [be > 3, recorded]
  end

  describe "when memory is short" do
    {
      "SoundEffect.new(3_600_000, WAVE_SIN, 1) { [1, 1] }" => "",
      "SoundEffect.new(levels)" => "levels = [0] * 20_000_000",
      "long.save('a.wav')" => "long", "long.to_a" => "long", "long.dup.add(WAVE_SIN, 1) { [1, 1] }" => "long",
      "Sound.load_from_memory(file)" => "file = File.binread('tone.wav') + ('x' * 50_000_000)",
      "Sound.new('a.mid')" => "write_notes"
    }.each do |call, preparation|
      it "raises from #{call}", unix: "Windows has no rlimit" do
        expect(output_of(<<~RUBY)).to match(/not enough memory/)
          def long = $long ||= SoundEffect.new(500_000, WAVE_RECT, 1) { [1, 1] }
          def write_notes = File.binwrite("a.mid", "MThd\\0\\0\\0\\6\\0\\0\\0\\1\\0\\1MTrk\\0\\0\\0\\0\\0\\xC0\\1" + "\\1" * 8_000_000)
          #{preparation}
          GC.start
          Process.setrlimit(:AS, (File.read("/proc/self/status")[/VmSize:\\s+(\\d+)/, 1].to_i << 10) + (20 << 20))
          (#{call}; puts "no error") rescue puts $!.class == DXRubyError && $!.message
        RUBY
      end
    end

    it "keeps to the limit before it takes the memory" do
      expect(output_of(<<~RUBY)).to eq "over its limit\n0"
        DXRubyRS::Memory.limit = 50 << 20
        SoundEffect.new(3_600_000) { [1, 1] } rescue puts $!.message[/over its limit/]
        p DXRubyRS::Memory.stats[:audio][:cpu][:peak]
      RUBY
    end
  end
end
