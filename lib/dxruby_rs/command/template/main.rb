# frozen_string_literal: true

require_relative "game"

Window.caption = "Collect the coins"
game = Game.new
Window.loop { game.play }
