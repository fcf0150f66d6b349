# frozen_string_literal: true

RSpec.describe "The keyboard of a real window", :once, :window do
  game = <<~RUBY
    $pushed, $typed, $text = [], [], +""
    Window.loop do
      $pushed.concat((0..255).select { Input.key_push?(_1) })
      $typed.concat(Input::IME.push_keys)
      $text << Input::IME.get_string
    end
  RUBY

  it "types nothing for a shortcut" do
    LiveGame.play(game) do |live|
      live.focus
      live.xdotool("key", "ctrl+v", "alt+v", "super+v", "shift+v", "z")
      expect(live.await("$text if $text.end_with?('z')")).to eq "Vz"
    end
  end

  it "goes on typing with the input method on, wherever the caret is" do
    LiveGame.play("Input::IME.enable = true; #{game}") do |live|
      live.focus
      [[10, 20], [-(2**31), (2**31) - 1, 0]].each { live.ask("Input::IME.set_cursor(*#{_1})") }
      live.xdotool("key", "z")
      expect(live.await("[$text, $typed] unless $text.empty?")).to eq ["z", [K_Z]]
    end
  end

  it "refuses a caret of negative height" do
    expect { Input::IME.set_cursor(0, 0, -1) }.to raise_error(DXRubyError, /height must be from 0/)
  end

  describe "with a layout", unix: "Wine takes its layout when it starts" do
    # X11's numbers for the JIS keyboard's Hankaku ^ @ [ : ] \ Yen Henkan Muhenkan and Kana.
    places = [49, 21, 34, 35, 48, 51, 97, 132, 100, 102, 101]
    japan_only = [K_YEN, K_CONVERT, K_NOCONVERT, K_KANA]
    jis = [K_KANJI, K_CIRCUMFLEX, K_AT, K_LBRACKET, K_COLON, K_RBRACKET, K_BACKSLASH, *japan_only]
    usual = [K_GRAVE, K_EQUALS, K_LBRACKET, K_RBRACKET, K_APOSTROPHE, K_BACKSLASH, K_ABNT_C1, *japan_only]

    def use_layout(name) = system(LiveGame.environment, "setxkbmap", "-layout", name, exception: true)

    after { use_layout("us") }

    { "jp" => jis, "us" => usual, "br" => usual, "ch" => usual, "us,jp" => usual }.each do |layout, codes|
      it "gives DirectInput's codes under #{layout}, with Shift or without" do
        use_layout(layout)
        LiveGame.play(game) do |live|
          live.focus
          live.xdotool("key", *places, "keydown", "Shift_L", "key", *places, "keyup", "Shift_L")
          expect(live.await("$typed if $typed.size > #{places.size * 2}")).to eq [*codes, K_LSHIFT, *codes]
          expect(live.await("$pushed.uniq if Input.keys.empty?")).to match_array [K_LSHIFT, *codes]
        end
      end
    end
  end
end
