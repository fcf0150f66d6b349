# frozen_string_literal: true

# The map: # is ground, H the hero, S a slime, * a gem and L a lantern.
module Level
  TILE = 16
  ROWS = <<~MAP.lines(chomp: true)
    #..............................................#
    #..............................................#
    #..............................................#
    #.................*.....................*......#
    #................L.............*..L...####.....#
    #...............#####........######............#
    #..........*...............................*...#
    #.........####........*..................###...#
    #....................####......S...............#
    #..L.H....................L..######...........L#
    #######.......S....*....#############...S....###
    #########..L.###################################
    ################################################
    ################################################
  MAP
  WIDTH = ROWS.first.size * TILE

  # Tile 0 has grass, and tiles 1 and 2 are earth.
  MAP = ROWS.each_with_index.map do |row, y|
    row.chars.each_with_index.map do |cell, x|
      next unless cell == "#"

      ROWS[y - 1][x] == "#" ? 1 + (((x * 7) + (y * y)) % 3 % 2) : 0
    end
  end

  def self.solid?(x, y) = ROWS[(y / TILE).floor.clamp(0, ROWS.size - 1)][(x / TILE).floor] == "#"

  def self.places(mark)
    ROWS.each_with_index.flat_map { |row, y| (0...row.size).select { row[_1] == mark }.map { [_1 * TILE, y * TILE] } }
  end
end
