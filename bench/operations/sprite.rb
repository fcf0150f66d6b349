# frozen_string_literal: true

random = Random.new(1)
target = RenderTarget.new(640, 480)
image = Image.new(8, 8, C_RED)
listener = Class.new(Sprite) { define_method(:hit) { nil } }
mover = Class.new(Sprite) { define_method(:update) { self.x += 0 } }
place = lambda do |count, kind: Sprite, &position|
  Array.new(count) { |i| kind.new(*position.call(i), image).tap { _1.target = target } }
end
scattered = ->(count, side = 2000, **kind) { place.call(count, **kind) { [random.rand(side), random.rand(side)] } }

sprites = scattered.call(10_000, 600)
movers = scattered.call(10_000, 600, kind: mover)
each = ["Ruby's each", -> { sprites.each(&:itself) }]
time("Sprite.draw, per sprite", each, count: 10_000, original: 70) { Sprite.draw(sprites) || target.discard }
time("Sprite.update, per sprite", each, count: 10_000, original: 67) { Sprite.update(sprites) }
time("Sprite.update, overridden", ["Ruby's each", -> { movers.each(&:update) }], count: 10_000) do
  Sprite.update(movers)
end
time("Sprite.clean, per sprite", each, count: 10_000) { Sprite.clean(sprites) }
far = Sprite.new(-99, -99, image)
time("Sprite#===, per element", each, count: 10_000, original: 14) { far === sprites }
time_call "Sprite#x=", far, "x=(xs[i])"

in_line = -> { place.call(5000) { [0, random.rand(2_000_000)] } }
clustered = -> { place.call(5000) { |i| [(i % 4 * 1e7) + random.rand(2000), random.rand(2000)] } }
with_huge = scattered.call(5000, 4000).tap { _1[9].collision = [0, 0, 4000, 4000] }
{
  "10 x 10" => [scattered.call(10), scattered.call(10, kind: listener)],
  "1 x 20,000" => [scattered.call(1), scattered.call(20_000, kind: listener)],
  "1,000 x 1,000" => [scattered.call(1000), scattered.call(1000, kind: listener), 2.5e6],
  "5,000 x 5,000" => [scattered.call(5000, 4000), scattered.call(5000, 4000, kind: listener), 7.1e7],
  "5,000 x 5,000 in one line" => [in_line.call, in_line.call],
  "5,000 x 5,000 in far clusters" => [clustered.call, clustered.call],
  "5,000 x 5,000 and one huge" => [scattered.call(5000, 4000), with_huge]
}.each do |name, (left, right, original)|
  all_pairs = ["all pairs", -> { left.each { |sprite| sprite.check(right) } }]
  time("Sprite.check, #{name}", all_pairs, original:) { Sprite.check(left, right) }
end

minor_gc = -> { GC.start(full_mark: false) }
if "minor GC with 50,000 Sprites".match?(@filter)
  # The baseline is timed second, and swaps the sprites for plain objects before its first run.
  live = scattered.call(50_000).tap { 4.times { GC.start } }
  swap = -> { live.map! { Object.new }.then { 4.times { GC.start } } if live.first.is_a?(Sprite) }
  time("minor GC with 50,000 Sprites", ["50,000 Objects", -> { swap.call.then { minor_gc.call } }], &minor_gc)
end
