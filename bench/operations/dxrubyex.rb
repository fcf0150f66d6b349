# frozen_string_literal: true

require "dxrubyex"

random = Random.new(1)
listener = Class.new { define_method(:hit) { |_| nil } }.new
scattered = lambda do |count|
  Array.new(count) { CollisionBox.new(listener, 0, 0, 7, 7).set(random.rand(2000), random.rand(2000)) }
end

time_call "CollisionBox#set", scattered.call(1).first, "set(xs[i], ys[i])"
[10, 1000].each do |count|
  left, right = Array.new(2) { scattered.call(count) }
  one_by_one = ["one by one", -> { left.each { Collision.check(_1, right) } }]
  time("Collision.check, #{count} x #{count}", one_by_one) { Collision.check(left, right) }
end
