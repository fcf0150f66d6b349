# frozen_string_literal: true

RSpec.describe Sprite, :once do
  let(:image) { Image.new(8, 8) }
  let(:log) { [] }

  it "updates through public methods only" do
    sprites = %i[public protected private].map do |visibility|
      Class.new(Sprite) { send(visibility, define_method(:update) { self.x += 1 }) }.new
    end
    Sprite.update(sprites)
    expect(sprites.map(&:x)).to eq [1, 0, 0]
  end

  def body(x = 0, y = 0, **attributes, &reaction)
    Sprite.new(x, y, image).tap do |sprite|
      attributes.each { |name, value| sprite.public_send("#{name}=", value) }
      sprite.define_singleton_method(:shot, &reaction) if reaction
    end
  end

  def touch?(first, second) = first.check(second).any?

  describe "overridden methods" do
    let(:kind) { Class.new(Sprite) }

    # Enough for a pass to have started skipping Ruby's dispatch.
    def many(made_of = kind) = Array.new(100) { made_of.new }

    it "are honoured on one object among many, and when they only call super" do
      calls = log
      list = many
      list[90].define_singleton_method(:update) { calls << :single }
      wrapper = Class.new(kind) { define_method(:update) { super().tap { calls << :super } } }
      Sprite.update([list, many, wrapper.new, wrapper.new])
      expect(log).to eq %i[single super super]
    end

    it "are honoured when defined between passes, or in the middle of one" do
      calls = log
      plain = kind
      meddler = Class.new(Sprite) { define_method(:update) { plain.define_method(:update) { calls << :late } } }
      Sprite.update(many)
      Sprite.update([many, meddler.new, many])
      Sprite.update(many)
      expect(log.size).to eq 200
    end

    {
      "an alias of another of Sprite's methods" => ->(kind, _) { kind.alias_method(:update, :vanish) },
      "an included module's" => ->(kind, mixin) { kind.include(mixin) },
      "a prepended module's" => ->(kind, mixin) { kind.prepend(mixin) },
      "one that a module has from another" => ->(kind, mixin) { kind.include(Module.new.prepend(mixin)) }
    }.each do |description, override|
      it "include #{description}" do
        override.call(kind, Module.new { def update = vanish })
        expect([many, many(Class.new(kind))].tap { Sprite.update(_1) }.flatten).to all be_vanished
      end
    end

    it "include one that is delegated to another sprite" do
      kind.define_method(:vanished?, &Sprite.new.vanish.method(:vanished?))
      expect(many.tap { Sprite.clean(_1) }).to be_empty
    end

    it "include one that is made private, or undefined" do
      %i[private undef_method].each do |hiding|
        hidden = Class.new(Sprite) { send(hiding, :vanished?) }
        expect(many(hidden).each(&:vanish).tap { Sprite.clean(_1) }.size).to eq 100
      end
    end

    ["class Sprite; def update = vanish; end", "Sprite.prepend(Module.new { def update = vanish })",
     "def Sprite.method_added(_) = nil; Sprite.alias_method(:update, :vanish)"].each do |reopening|
      it "include Sprite's own after #{reopening}", :once do
        script = "#{reopening}; p Array.new(100) { Sprite.new }.tap { Sprite.update(_1) }.count(&:vanished?)"
        expect(output_of(script)).to eq "100"
      end
    end
  end

  describe "callbacks" do
    it "may discard their receiver's later pairs" do
      calls = log
      Sprite.check([body { calls.push(:first).then { :discard } }, body { calls << :second }], [body, body])
      expect(log).to eq %i[first second second]
    end

    it "may throw, collect, compact, empty the lists and draw" do
      test = self
      others = Array.new(40) { |i| Sprite.new(i / 10.0, 0, image) }
      shooter = body do |other|
        others.clear
        GC.compact if test.log.size < 2
        throw :enough if (test.log << test.render(1, 1) { _1.draw(0, 0, other.image) }.then { other.x }).size == 30
      end
      catch(:enough) { Sprite.check(shooter, others) }
      expect(log).to eq Array.new(30) { _1 / 10.0 }
    end

    it "may switch Fibers in the middle of their checks" do
      checks = [1, 2].map { |y| Fiber.new { Sprite.check(body { Fiber.yield(_1.y) }, [body(0, y), body(0, y + 4)]) } }
      expect(Array.new(2) { checks.map(&:resume).tap { GC.start } }).to eq [[1, 2], [5, 6]]
    end
  end

  it "finds the pairs of a large check that sprites find one by one" do
    random = Random.new(1)
    calls = log
    kind = Class.new(Sprite) { define_method(:shot) { |other| calls << [self, other] } }
    left, right = Array.new(2) { Array.new(400) { kind.new(random.rand(300.0), random.rand(300), image) } }
    Sprite.check(left, right)
    expect(log).to eq(left.flat_map { [_1].product(_1.check(right)) }).and have_attributes(size: be > 100)
  end

  it "refuses a list that contains itself" do
    list = [body].tap { _1 << _1 }
    [%i[update], %i[draw], %i[clean], %i[check]].each do |call|
      expect { Sprite.public_send(*call, list) }.to raise_error(ArgumentError, /contains itself/)
    end
    expect { body.check(list) }.to raise_error(ArgumentError, /contains itself/)
  ensure
    Window.discard
  end

  it "loses nothing from a list when vanished? raises during clean" do
    raiser = body.tap { _1.define_singleton_method(:vanished?) { raise IOError } }
    list = [nil, 1, raiser, nil, 2]
    expect { Sprite.clean(list) }.to raise_error(IOError)
    expect(list).to eq [1, raiser, nil, 2]
  end

  it "collides with nothing at a NaN or infinite place" do
    vast = body(collision: [-1e9, -1e9, 1e9, 1e9])
    lost = [Float::NAN, Float::INFINITY, -Float::INFINITY].product([nil, [0, 0], [0, 0, 5], [0, 0, 9, 0, 0, 9]],
                                                                   [0, 30])
    expect(vast.check(lost.map { |x, collision, angle| body(x, collision:, angle:) })).to be_empty
  end

  describe "where the original is wrong" do
    it("is false, not [], for a receiver that cannot collide") { expect(Sprite.new.send(:===, body)).to be false }

    it "copies attributes with dup" do
      expect(body(3, 4, angle: 9).dup).to have_attributes(x: 3, y: 4, angle: 9, image:)
    end

    it "ignores scale without collision_sync, and its sign with it" do
      circle = { collision: [4, 4, 4], scale_x: -3, scale_y: -3 }
      expect([true, false].map { touch?(body(collision_sync: _1, **circle), body(12, 0)) }).to eq [true, false]
    end

    it "places a scaled circle's centre, and keeps its fraction" do
      expect(touch?(body(collision: [8, 4, 1], scale_x: 3, scale_y: 3), body(collision: [19, 4, 1.5]))).to be true
      expect(touch?(body(collision: [0.9, 0.9, 3]), body(collision: [5, 5, 3]))).to be true
    end

    it "tests every edge of two triangles, and not those that merely share a line" do
      tips = [[0, 0, 20, 0, 10, 10], [0, 9, 20, 9, 10, 30]].map { body(collision: _1) }
      apart = [[0, 0, 4, 0, 0, 9], [6, 0, 9, 0, 3, -9]].map { body(collision: _1) }
      expect([touch?(*tips), touch?(*tips.reverse), touch?(*apart)]).to eq [true, true, false]
    end
  end

  it "keeps a young value given to an old sprite, with the write barrier on" do
    require "objspace"
    sprites = Array.new(100) { Sprite.new }.tap { 4.times { GC.start } }
    sprites.each_with_index { |sprite, i| sprite.collision = [i.to_s] }
    3.times { GC.start(full_mark: false).then { Array.new(5000) { +"x" } } }
    expect(sprites.flat_map(&:collision)).to eq [*"0".."99"]
    expect(ObjectSpace.dump(sprites.first)).to include '"wb_protected":true'
  end

  describe "dxruby/dev" do
    before { require "dxruby/dev" }

    it "turns Vectors as the matrices do" do
      vector = DXRuby::Vector.new(1, 2, 3)
      %i[x y z].each do |axis|
        expect(vector.send("rotate_#{axis}", 40)).to eq vector * DXRuby::Matrix.send("rotation_#{axis}", 40)
      end
      expect(DXRuby::Vector.new(3, 1).rotate(90, DXRuby::Vector.new(1, 1)).to_a.map(&:round)).to eq [1, 3]
    end

    it "inverts a Matrix at its own size, or says that it cannot" do
      expect(DXRuby::Matrix.new([2, 0], [4, 1]).inverse.to_a).to eq [0.5, 0, -2, 1]
      expect { DXRuby::Matrix.new([1, 2], [2, 4]).inverse }.to raise_error(DXRubyError, /no inverse/)
    end
  end
end
