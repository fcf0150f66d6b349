# frozen_string_literal: true

require "dxruby"

# Moves with the arrow keys.
class Player < Sprite
  SPEED = 4

  def update
    self.x = (x + (Input.x * SPEED)).clamp(0, Window.width - image.width)
    self.y = (y + (Input.y * SPEED)).clamp(0, Window.height - image.height)
  end
end

# One player, one coin and a score.
class Game
  attr_reader :score

  def initialize
    @player = Player.new(100, 220, Image.new(32, 32, C_CYAN))
    @coin = Sprite.new(300, 224, Image.new(24, 24).circle_fill(12, 12, 12, C_YELLOW))
    @score = 0
  end

  # One frame.
  def play
    @player.update
    collect if @player === @coin
    Sprite.draw([@coin, @player])
    Window.draw_font(10, 10, "Score: #{score}", Font.default)
  end

  private

  def collect
    @score += 1
    @coin.x = rand(Window.width - 24)
    @coin.y = rand(Window.height - 24)
  end
end
