# frozen_string_literal: true

require "dxruby_rs/testing"
require_relative "../game"

RSpec.describe Game do
  it "scores when the player walks into the coin" do
    game = Game.new
    DXRubyRS::Testing.run(frames: 60, keys: { K_RIGHT => 0..45 }) { game.play }
    expect(game.score).to eq 1
  end
end
