# frozen_string_literal: true

require "dxrubyex"

RSpec.describe DXRubyExtension, :once do
  let(:calls) { [] }

  # An owner that notes its callbacks, and then runs the block.
  def owner(name, &reaction)
    log = calls
    name.dup.tap do |owner|
      %i[shot hit].each do |callback|
        owner.define_singleton_method(callback) { |other| (log << "#{name} #{callback} #{other}") && reaction&.call }
      end
    end
  end

  def box(owner = nil) = CollisionBox.new(owner, 0, 0, 9, 9)
  def circle(radius) = CollisionCircle.new(nil, 0, 0, radius)
  def point = CollisionPoint.new(nil)
  def triangle = CollisionTriangle.new(nil, 0, 0, 10, 0, 0, 10)
  def segment = CollisionTriangle.new(nil, 0, 0, 10, 10, 10, 10)

  # Where the second range last touches the first, and where it first misses.
  {
    "two boxes" => -> { [box, box, [9, -9], [10, -9]] },
    "a box and a point" => -> { [box, point, [9, 9], [9, 10]] },
    "two points" => -> { [point, point, [0.9, -0.9], [1, 0]] },
    "two circles" => -> { [circle(2), circle(3), [-3, -4], [-4, -4]] },
    "a circle and a point" => -> { [circle(5), point, [3, 4], [4, 4]] },
    "a circle and a box's side" => -> { [box, circle(5), [-5, 4], [-6, 4]] },
    "a circle and a box's corner" => -> { [box, circle(5), [12, 13], [13, 13]] },
    "a triangle and a point" => -> { [triangle, point, [5, 5], [6, 5]] },
    "a triangle and a circle" => -> { [triangle, circle(3), [7, 7], [8, 7]] },
    "a triangle and a box" => -> { [triangle, box, [4, 5], [6, 5]] },
    "two triangles" => -> { [triangle, triangle, [4, 5], [6, 5]] },
    "a segment and a box's diagonal" => -> { [segment, CollisionBox.new(nil, 0, 0, 2, 2), [4, 4], [7, 4]] },
    "a segment and a circle" => -> { [segment, circle(3), [7, 3], [8, 3]] }
  }.each do |name, prepare|
    it "finds the border between #{name}" do
      fixed, moved, *places = instance_exec(&prepare)
      results = places.map { |at| [Collision.check(fixed, moved.set(*at)), Collision.check([moved], [fixed])] }
      expect(results).to eq [[true, true], [false, false]]
    end
  end

  it "gives a range's place, after any change of shape" do
    ranges = [point, box.setRange(1, 2, 3, 4.9), circle(1).setRange(1, 2, 3).set(7, 7).setRange(4),
              triangle.setRange(1, 2, 3, 4, 5, 6)]
    expect(ranges.map { _1.set(10, -20.5).dup.getHitRange })
      .to eq [[10, -20], [11, -18, 13, -16], [11, -18, 4], [11, -18, 13, -16, 15, -14]]
  end

  it "calls shot on one side and hit on the other, and skips what is not a range or cannot be told" do
    expect(Collision.check([box(owner("a")), nil, 3], [[box(owner("b"))], box, box(:mute), "text"])).to be true
    expect(calls).to eq ["a shot b", "b hit a", "a shot ", "a shot mute"]
  end

  it "calls hit once on each of a pair from one Array" do
    ranges = [box(owner("a")), box(owner("b")).set(9, 0), box(owner("c")).set(18, 0)]
    expect([Collision.check(ranges, ranges), Collision.check(*[ranges.first(1)] * 2)]).to eq [true, false]
    expect(calls).to eq ["a hit b", "b hit a", "b hit c", "c hit b"]
  end

  it "leaves a deleted range out until it is set again" do
    bullet = box(owner("bullet") { bullet.delete })
    enemies = [box(owner("a")), box(owner("b"))]
    expect([Collision.check(bullet, enemies), Collision.check(bullet, enemies)]).to eq [true, false]
    expect(calls).to eq ["bullet shot a", "a hit bullet"]
    expect(Collision.check(box, bullet.set(0, 0))).to be true
  end

  it "makes the calls of testing every pair in turn, while callbacks move and delete ranges" do
    every_pair = lambda do |offence, defence|
      offence.product(defence).each { |pair| Collision.check(*pair) }
    end
    logs = [Collision.method(:check), every_pair].map do |check|
      calls.clear
      (1..30).each { |seed| check.call(*restless_sides(Random.new(seed))) }
      calls.dup
    end
    expect([logs[0].size, logs[0]]).to match [be > 1000, logs[1]]
  end

  def restless_sides(random)
    scatter = ->(range) { range.set(random.rand(90), random.rand(90)) }
    ranges = Array.new(80) do |number|
      scatter.call(box(owner(number.to_s) do
        scatter.call(ranges.sample(random:)) if random.rand(40).zero?
        ranges.sample(random:).delete if random.rand(10).zero?
      end))
    end
    ranges.each_slice(40).to_a
  end

  it "keeps owners alive, and survives a callback that empties the Arrays or raises" do
    ranges = Array.new(3) { box(owner(_1.to_s) { ranges.clear && GC.start }) }
    expect([Collision.check(ranges, ranges), calls.size]).to eq [true, 6]
    expect { Collision.check(box(owner("a") { raise IOError }), box) }.to raise_error(IOError)
    kept = box("owner " * 9)
    3.times { GC.start }
    expect(kept.notifyObject).to eq "owner " * 9
  end

  it "reports every pair of a crowd" do
    counter = Struct.new(:hits) { define_method(:hit) { |_| self.hits += 1 } }.new(0)
    crowd = Array.new(600) { box(counter) }
    expect([Collision.check(crowd, crowd), counter.hits]).to eq [true, 600 * 599]
  end

  it "keeps no memory for a Fiber that is dropped in a callback" do
    transient = -> { DXRubyRS::Memory.stats[:transient][:cpu][:bytes] }
    pair = [box(owner("a") { Fiber.yield }), box]
    Fiber.new { Collision.check(*pair) }.resume
    expect { 20.times { Fiber.new { Collision.check(*pair) }.resume } }.not_to(change { transient.call })
  end

  it "refuses wrong arguments, and keeps the range as it was" do
    range = box
    expect { range.setRange(1, 2, 3, "4") }.to raise_error(TypeError, /each number of a range/)
    expect { range.set(1, Float::NAN) }.to raise_error(RangeError)
    expect { CollisionBox.new(nil, 1, 2, 3) }.to raise_error(ArgumentError, /given 4, expected 5/)
    expect { circle(1).setRange(1, 2) }.to raise_error(ArgumentError, /expected 1 or 3/)
    expect(range.getHitRange).to eq [0, 0, 9, 9]
  end

  it "lets an Array call a method by its name" do
    words = [+"a", +"", +"b"].extend(ArrayExtension)
    expect(words.hs_each(:upcase!).hs_delete_if("empty?")).to equal(words).and eq(%w[A B])
  end

  it "can be reopened at the top level, or kept from it" do
    expect(output_of(<<~RUBY)).to eq "[0, 0]\nnil"
      require "dxrubyex"
      class CollisionPoint; def place = getHitRange; end
      p DXRubyExtension::CollisionPoint.new(nil).place, defined?(HitRange)
    RUBY
    expect(run_ruby("-w", "-e", "$dxrubyex_no_include = true; require 'dxrubyex'; p defined?(Collision)").first(2))
      .to eq ["nil\n", ""]
  end
end
