# frozen_string_literal: true

RSpec.describe DXRubyRS::Path do
  def picture(path) = render(40, 40) { _1.draw_path(path, fill: "white", stroke: "red") }

  it "builds what SVG's commands describe" do
    built = described_class.new.move_to(2, 2).line_to(30, 2).quad_to(38, 9, 30, 16).curve_to(20, 20, 38, 30, 20, 30)
    built.arc_to(8, 20, 9, 7, angle: 30, large: true).close.line_to(2, 38)
    expect(picture(built)).to look_like(picture("M2 2L30 2Q38 9 30 16C20 20 38 30 20 30A9 7 30 1 1 8 20ZL2 38"))
  end

  it "reads relative, shortened and smooth commands" do
    expect(picture("m2,2h20v6q8 0 8 8t-8 8c-4 0-4 4-4 6s-6 8-9 0l-.5-1e1z"))
      .to look_like(picture("M2 2L22 2L22 8Q30 8 30 16Q30 24 22 24C18 24 18 28 18 30C18 32 12 38 9 30L8.5 20Z"))
  end

  it "runs an arc clockwise as its degrees rise, from a line to its start" do
    slice = described_class.new.move_to(20, 20).arc(20, 20, 10, 0, 90).close
    expect(slice.bounds).to match([20, 20, 10, 10].map { be_within(1e-9).of(_1) })
    expect(described_class.new.arc(0, 0, 10, 0, -90).bounds).to match([0, -10, 10, 10].map { be_within(1e-9).of(_1) })
    expect(described_class.new.arc(0, 0, 9, 0, 1e18).bounds).to match([-9, -9, 18, 18].map { be_within(1e-3).of(_1) })
  end

  it "has the bounds of its curves, not of their control points" do
    expect(described_class.new("M0 0Q10 20 20 0").bounds).to eq [0, 0, 20, 10]
    expect([described_class.new, described_class.new("M1 1"), described_class.new("")].map(&:bounds)).to all be_nil
  end

  it "contains the points that filling it covers" do
    random = Random.new(1)
    %i[nonzero evenodd].product([*1..10]) do |rule, _|
      path = described_class.new
      2.times { path.move_to(9, 9).curve_to(*Array.new(6) { random.rand(40.0) }).line_to(random.rand(40.0), 30) }
      pixels(render(40, 40, C_WHITE) { _1.draw_path(path, rule:) }).each_with_index do |row, y|
        decided = row.each_index.select { [C_BLACK, C_WHITE].include?(row[_1]) }
        expect(decided.count { path.contains?(_1 + 0.5, y + 0.5, rule:) != (row[_1] == C_BLACK) }).to be <= 1
      end
    end
  end

  it "is copied by dup, and refuses changes once frozen" do
    path = described_class.new("M0 0H5V5").freeze
    expect(path.dup.line_to(-5, 5).bounds).to eq [-5, 0, 10, 5]
    expect { path.line_to(9, 9) }.to raise_error(FrozenError)
    expect(path.bounds).to eq [0, 0, 5, 5]
  end

  {
    "L1 1" => /character 1, at "L1 1": it must start with M/, "M0 0 L5 x" => /character 9, at "x": a number/,
    "M0 0 C1 1" => /character 10, at its end/, "M0 0 Z 5" => /character 8, at "5": a command/,
    "M0 0 Lあ" => /character 7, at "あ"/
  }.each do |data, message|
    it "names the place in #{data.inspect}" do
      expect { described_class.new(data) }.to raise_error(ArgumentError, message)
    end
  end

  it "takes an enormous arc in a few pieces" do
    expect(described_class.new("M0 0A1e60 1e60 0 1 1 1e55 0").bounds[2]).to be > 1e60
  end
end
