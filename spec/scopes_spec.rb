# frozen_string_literal: true

RSpec.describe "A transform's block" do
  let(:target) { RenderTarget.new(8, 1) }

  def shift = -target.to_local(0, 0).first

  it "covers the Fibers that it resumes, but not what runs while its own has yielded" do
    dot = Image.new(1, 1, C_RED)
    target.draw(0, 0, dot)
    fiber = Fiber.new { target.transform(x: 2) { loop { Fiber.yield Fiber.new { target.draw(0, 0, dot) }.resume } } }
    fiber.resume
    target.draw(1, 0, dot)
    target.transform(x: 4) { fiber.resume }
    expect(pixels(target.to_image)[0].each_index.select { target.to_image[_1, 0] == C_RED }).to eq [0, 1, 2, 6]
  end

  it "is left behind by an Enumerator, and covers no other thread or target" do
    steps = Enumerator.new { |out| target.transform(x: 3) { loop { out << shift } } }
    expect([steps.next, shift, steps.next]).to eq [3, 0, 3]
    other = RenderTarget.new(1, 1)
    target.transform(x: 5) do
      seen = Thread.new { [shift, target.transform(x: 1) { break shift }] }.value
      expect([seen, shift, other.to_local(0, 0)]).to eq [[0, 1], 5, [0, 0]]
    end
  end

  it "agrees with a model through random nestings, switches and errors" do
    random = Random.new(14)
    offsets = [] # The open shifts of each Fiber that is running or resuming, outermost first.
    idle = []
    wander = lambda do |depth|
      random.rand(2..5).times do
        expect(shift).to eq offsets.flatten.sum
        case depth < 6 && random.rand(4)
        when 0
          own = offsets.last << random.rand(1..99)
          suppress { target.transform(x: own.last) { wander.call(depth + 1).then { raise IOError if own.last.odd? } } }
          own.pop
        when 1, 2
          fiber, own = idle.delete_at(random.rand(idle.size + 1)) || [Fiber.new { wander.call(depth + 1) }, []]
          offsets << own
          fiber.resume
          offsets.pop
          idle << [fiber, own] if fiber.alive?
        when 3 then Fiber.yield if offsets.size > 1
        end
      end
    end
    offsets << []
    5.times { wander.call(1) }
  end

  it "does not cover a regenerate_proc, and a Fiber left inside one hides no other proc's error", :gpu do
    expect(output_of(<<~RUBY).lines(chomp: true)).to eq ["[1.0, 0.0]", "IOError"]
      left, failing = Array.new(2) { RenderTarget.new(4, 4).update }
      left.regenerate_proc = -> { Fiber.yield left.to_local(1, 0) }
      DXRubyRS.lose_device
      p Fiber.new { left.transform(x: 3) { left.update } }.resume
      left.regenerate_proc = nil
      failing.regenerate_proc = -> { raise IOError }
      DXRubyRS.lose_device
      failing.update rescue p $!.class
    RUBY
  end

  def suppress
    yield
  rescue IOError
    nil
  end
end
