# frozen_string_literal: true

RSpec.describe "Sound files from an encoder", :once, :in_empty_folder do
  def sine(name, *options, hz: 441, seconds: 0.5, effects: [])
    Tools.run("sox", "-V1", "-n", "-r44100", "-c1", *options, name, "synth", seconds, "sine", hz, "vol", 0.5, *effects)
    File.binread(name)
  end

  def played(bytes, seconds, setup = "")
    File.binwrite("sound", bytes)
    mix("sound = Sound.new('sound').set_volume(255); #{setup}; sound.play; wait #{seconds}")
  end

  def last_heard(samples) = samples.rindex { _1.abs > 0.02 }.fdiv(Sounds::RATE)
  def duration(bytes) = Sound.load_from_memory(bytes).duration
  def id3 = "ID3\x03\0\0\0\0\x01\0#{"\xFF" * 128}".b
  def old_id3 = "TAG#{"title".ljust(125, "\0")}"

  [%w[-e ima-adpcm], %w[-e ms-adpcm -c2], %w[-e a-law], %w[-e u-law], %w[-B -b16], %w[-B -b24], %w[-e float -b64],
   %w[-b24 -r96000]].each do |options|
    it "play as a WAV made with #{options.join(" ")}" do
      file = sine("a.wav", *options)
      left, = played(file, 0.6)
      expect([pitch(left.drop(9000)), decibels(part(left, 0.1, 0.4)), last_heard(left), duration(file)])
        .to match [be_within(1).of(441), be_within(0.3).of(0), be_within(0.01).of(0.5), be_within(0.01).of(0.5)]
    end
  end

  %w[wav ogg mp3].each do |format|
    it "play as joined #{format} files of different rates and channels, with tags" do
      file = id3 + sine("a.#{format}") + sine("b.#{format}", "-r22050", "-c2", hz: 660) + old_id3
      left, = played(file, 1.3)
      expect([pitch(part(left, 0.2, 0.3)), pitch(part(left, 0.8, 0.9)), last_heard(left), duration(file)])
        .to match [be_within(1).of(441), be_within(2).of(660), be_within(0.1).of(1.05), be_within(0.08).of(1.07)]
    end
  end

  %w[wav ogg flac].each do |format|
    it "are heard from the centre and the back of 5.1 in #{format}" do
      # Vorbis numbers its channels in another order.
      centre, back_right = format == "ogg" ? [1, 4] : [2, 5]
      levels = [centre, back_right].map do |channel|
        file = sine("a.#{format}", "-c6", effects: ["remix", *Array.new(6) { _1 == channel ? "1" : "0" }])
        played(file, 0.4).map { decibels(part(_1, 0.1, 0.4)).clamp(-60, 0).round }
      end
      expect(levels).to eq [[-3, -3], [-60, -3]]
    end
  end

  %w[ogg flac mp3].each do |format|
    it "start in the middle of #{format} where they would have been" do
      file = sine("a.#{format}", hz: "200-900", seconds: 2.5)
      whole, = played(file, 2.2)
      rest, = played(file, 0.2, "sound.start = 4 * 768")
      expect(rest.zip(part(whole, 2, 2.2)).map { |a, b| (a - b).abs }.max).to be < 0.001
    end
  end

  it "play as MP3 inside a WAV" do
    frames = sine("a.mp3")
    format = ["fmt ", 30, 0x55, 1, 44_100, 8000, 1, 0, 12].pack("a4Vv2V2v3x12")
    left, = played(["RIFF", 50 + frames.size, "WAVE", format, "data", frames.size, frames].pack("a4Va4a*a4Va*"), 0.6)
    expect([pitch(left.drop(9000)), last_heard(left)]).to match [be_within(1).of(441), be_within(0.03).of(0.52)]
  end

  it "play as an Ogg whose last page is missing, and as a FLAC with tags and no length" do
    ogg = sine("a.ogg", seconds: 8, effects: %w[synth whitenoise mix])
    whole_pages = ogg[0, ogg.rindex("OggS")]
    expect(last_heard(played(whole_pages, 8).first)).to be_within(0.01).of(duration(whole_pages)).and be_between(4, 8)
    flac = sine("a.flac").tap { _1[22, 4] = "\0\0\0\0" }
    expect(last_heard(played(id3 + flac + old_id3, 0.6).first)).to be_within(0.001).of(0.5)
    expect(duration(flac)).to eq 0.5
  end

  it "are refused with the cause if they cannot be played" do
    ogg = sine("a.ogg")
    expect { duration(ogg[ogg.index("OggS", 1)..]) }.to raise_error(DXRubyError, /first pages.* are missing/)
    expect { duration(sine("a.wav", "-e", "gsm", "-r8000")) }.to raise_error(DXRubyError, /WAV encoding 0x31/)
  end
end
