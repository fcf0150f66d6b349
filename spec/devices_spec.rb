# frozen_string_literal: true

require "timeout"

RSpec.describe "Sound and pad devices", :once, :window, :in_empty_folder, unix: "they use ALSA's files" do
  let(:no_card) do
    File.write("alsa.conf", "")
    { "ALSA_CONFIG_PATH" => "#{Dir.pwd}/alsa.conf", "PULSE_SERVER" => "unix:#{Dir.pwd}/none" }
  end

  # A card that plays into a pipe.
  def plug_in_card
    File.write("new.conf", "pcm.default { type file slave.pcm { type null } file \"#{Dir.pwd}/card\" }")
    File.rename("new.conf", "alsa.conf")
  end

  def heard_from?(card) = Timeout.timeout(LiveGame::PATIENCE) { card.each_byte.any?(&:nonzero?) }

  # A copy of the gem whose two libraries have these contents, or are missing.
  def install_with_libraries(contents)
    FileUtils.cp_r(%w[lib exe].map { "#{Scripts::ROOT}/#{_1}" }, ".")
    File.symlink("#{Scripts::ROOT}/fonts", "fonts")
    Dir["lib/dxruby_rs/libdxruby_rs_*"].each { contents ? File.write(_1, contents) : File.delete(_1) }
  end

  def run_copy(*arguments) = Open3.capture3(LiveGame.environment.merge(no_card), RbConfig.ruby, "-Ilib", *arguments)

  it "plays the sound that is going on once a card appears, after one warning" do
    game = <<~RUBY
      $warnings = []
      def Warning.warn(message, **) = $warnings << message
      SoundEffect.new(100) { [440, 200] }.play(true)
      Window.loop { Window.draw_pixel(0, 0, C_RED) }
    RUBY
    File.mkfifo("card")
    card = File.open("card", "r+b")
    LiveGame.play(game, env: no_card) do |live|
      live.await("Window.running_time > 1500")
      plug_in_card
      expect(heard_from?(card)).to be true
      expect(live.ask("$warnings")).to match [/silent, since no sound device could be opened \(.+\); plug one in/]
    end
  ensure
    card&.close
  end

  it "has the doctor say why no card opens" do
    report, = run_ruby("#{Scripts::ROOT}/exe/dxruby", "doctor", env: LiveGame.environment.merge(no_card))
    expect(report).to match(/^sound +missing: no sound device could be opened \(.+\); .*PipeWire\npads +\S/)
  end

  { "left out" => [nil, "without its library for %s; install .* headers .*%s-dev"],
    "damaged" => ["junk", "library for %s cannot be loaded \\(.*libdxruby_rs_.*\\); install .*%s"] }
    .each do |state, (contents, message)|
    sound = /#{format(message, "sound", "libasound2")}/
    pads = /#{format(message, "game pads", "libudev")}/

    it "runs a game whose libraries are #{state}, and says the cause and the mend of each once" do
      install_with_libraries(contents)
      output, errors, = run_copy("-rdxruby", "-e", <<~RUBY)
        Window.create
        3.times { Input.update; SoundEffect.new([0]).play; Window.update }
        p Input.pad_num
      RUBY
      expect([output, errors.lines]).to match ["0\n", contain_exactly(sound, pads)]
    end

    it "has the doctor say that the libraries are #{state}" do
      install_with_libraries(contents)
      expect(run_copy("exe/dxruby", "doctor").first).to match(/^sound +missing: .*#{sound}.*\npads +missing: .*#{pads}/)
    end
  end
end
