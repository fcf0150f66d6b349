# frozen_string_literal: true

RSpec.describe "Presenting", :gpu, :window do
  game = <<~RUBY
    Window.width, Window.height, Window.bgcolor = 40, 30, [30, 60, 90]
    Window.loop {}
  RUBY

  it "goes on in a new window when the cpu renderer takes over from a device that has presented" do
    LiveGame.play(game) do |live|
      first_window = live.ask("Window.hWnd")
      # With no back end left, no new device can open.
      live.ask("ENV['WGPU_BACKEND'] = 'noop'; DXRubyRS.lose_device")
      expect(live.ask("Window.hWnd")).not_to eq first_window
      expect(pixels(live.screen).flatten(1).uniq).to eq [[255, 30, 60, 90]]
    end
  end

  it "shows new frames in full screen, whether or not the display can keep up" do
    LiveGame.play(game) do |live|
      live.focus
      { 60 => [200, 0, 0], 500 => [0, 200, 0], 30 => [0, 0, 200] }.each do |fps, color|
        live.ask("Window.full_screen, Window.fps, Window.bgcolor = true, #{fps}, #{color}")
        expect(live.screen.then { _1[_1.width / 2, _1.height / 2] }).to eq [255, *color]
      end
    end
  end
end
