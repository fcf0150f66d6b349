# frozen_string_literal: true

# Times one scene in one library, in a process of its own: contender.rb LIBRARY SCENE_NUMBER FOLDER
# Prints the timer's result and leaves frame 0 in FOLDER/picture.png, or picture.argb.
require_relative "frame_timer"
require_relative "scenes"

# A subclass has a method for each kind of scene that its library can draw. That returns a lambda
# which draws a frame. Its `run` times that lambda and saves the picture.
class Contender
  def initialize(scene, folder)
    @scene = scene
    @paths = scene.image_paths(folder)
    @picture = File.join(folder, "picture")
  end

  private

  # A frame that calls the block with x, y, radius, degrees and colour number for each smooth shape.
  def each_smooth_shape(&block) = in_turns(@scene.smooth.map(&:transpose), block)

  # The same with the points and the colour number of each star.
  def each_star(&block) = in_turns(@scene.stars, block)

  # The same with the eight numbers of each curve.
  def each_curve(&block) = in_turns(@scene.curves, block)

  def in_turns(variants, draw) = ->(frame) { variants[frame % variants.size].each(&draw) }

  # For libraries without z: the indices in a stable order by it.
  def sorted_by(depths)
    keys = Array.new(depths.size) { (depths[_1] << 20) | _1 }
    keys.sort!.map! { _1 & 0xfffff }
  end

  # For libraries without tile maps: the position and number of each visible tile.
  def each_tile(maps, frame)
    side = @scene.side
    maps.each_with_index do |map, layer|
      first, shift = @scene.scroll(frame, layer).divmod(side)
      map[first, (@scene.height / side) + 1].each_with_index do |row, y|
        row[first, (@scene.width / side) + 1].each_with_index do |tile, x|
          yield (x * side) - shift, (y * side) - shift, tile if tile
        end
      end
    end
  end
end

require_relative "contenders/#{ARGV[0]}"

scene = Scenes::ALL[Integer(ARGV[1])]
contender = Contender.subclasses.first.new(scene, ARGV[2])
exit 1 unless contender.respond_to?(scene.kind)

timer = FrameTimer.new
contender.run(timer, contender.public_send(scene.kind))
puts timer.result.join(" ")
