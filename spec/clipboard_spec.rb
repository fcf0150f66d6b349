# frozen_string_literal: true

RSpec.describe "Input.clipboard", :in_empty_folder, :once do
  include TheCommand

  def paste = output_of("print Input.clipboard", env: LiveGame.environment)

  it "is kept in memory when headless, as UTF-8 that the game cannot change by accident" do
    expect(output_of(<<~RUBY)).to eq '["", "洞窟\n1", TypeError]'
      first = Input.clipboard
      Input.clipboard = text = "洞窟\\n1".encode("Windows-31J")
      [text, Input.clipboard].each(&:clear)
      p [first, Input.clipboard, ((Input.clipboard = 1) rescue $!.class)]
    RUBY
  end

  it "is shared with other programs, and Ctrl+V types nothing", :window do
    LiveGame.play("$typed = +''; Window.loop { $typed << Input::IME.get_string }") do |live|
      live.ask("Input.clipboard = '洞窟 🙂' * 50_000; nil")
      expect(paste).to eq "洞窟 🙂" * 50_000
      live.focus
      live.xdotool("key", "ctrl+v", "a")
      expect(live.await("$typed unless $typed.empty?")).to eq "a"
    end
  end

  it "is refused with advice where there is no display, and in a forked child", :window,
     unix: "Windows always has a display, and has no fork" do
    env = { "DISPLAY" => nil, "WAYLAND_DISPLAY" => nil, "DXRUBY_HEADLESS" => nil }
    expect(output_of("Input.clipboard rescue p $!", env:)).to match(/DXRubyError.*clipboard.*DXRUBY_HEADLESS=1/)
    forking = "Input.clipboard = 'a'; Process.wait(fork { Input.clipboard rescue p $!.class }); p Input.clipboard"
    expect(output_of(forking, env: LiveGame.environment)).to eq %(DXRuby::DXRubyError\n"a")
  end

  it "still holds what the game copied after a restart under --watch", :window do
    File.write("game.rb", "#{LiveGame::PROGRAM}Input.clipboard = 'mine'; puts :old; Window.loop {}")
    LiveGame.command("game.rb", "--watch") do |live|
      live.line
      time = live.ask("Window.running_time")
      File.write("game.rb", File.read("game.rb").sub(":old", ":new"))
      expect(live.line).to eq "new\n"
      live.await("Window.running_time > #{time + 1500}")
      expect([live.ask("Input.clipboard"), paste]).to eq %w[mine mine]
    end
  end

  it "is replayed as it was read, and the replay leaves the player's alone", :window do
    File.write("game.rb", <<~RUBY)
      require "dxruby"
      $stdout.sync = true
      seen = [Input.clipboard]
      Window.loop do
        puts "started" if (@frames = @frames.to_i + 1) == 2
        break if (seen |= [Input.clipboard]).last == "two"
      end
      Input.clipboard = "mine"
      p seen << Input.clipboard
    RUBY
    LiveGame.play("Input.clipboard = 'one'; Window.loop {}") do |other|
      other.ask("nil")
      LiveGame.command("game.rb", "--record", "run.dxrec") do |live|
        live.line
        other.ask("Input.clipboard = 'two'")
        expect(live.await_end).to eq %(["one", "two", "mine"]\n)
      end
      other.ask("Input.clipboard = 'private'")
      [["--headless"], []].each do |words|
        expect(dxruby("game.rb", "--replay", "run.dxrec", *words, env: LiveGame.environment))
          .to match [%(started\n["one", "two", "mine"]\n), "", be_success]
      end
      expect(paste).to eq "private"
    end
  end
end
