# frozen_string_literal: true

RSpec.describe "Smooth shapes beside cairo", :cairo, unix: "the cairo gem must be compiled" do
  before(:context) { require_relative "fixtures/random_shape" }

  # Cairo samples a pixel in 15 rows. And where two edges of one shape cross a pixel, we add up their areas.
  slack = { tolerance: 20, outliers: 14 }
  ways = { "a colour" => [:color, 1], "a linear gradient" => [:linear, 1], "a radial gradient" => [:radial, 2],
           "a colour, far larger than the picture" => [:color, 200] }

  %i[rect ellipse polygon curves].product(%i[fill stroke dashes], ways.to_a) do |geometry, style, (name, (paint, zoom))|
    it "draws the same #{style} of random #{geometry} in #{name}" do
      (1..8).each do |seed|
        shape = RandomShape.new(seed, geometry:, style:, paint:, zoom:)
        expect(shape.ours).to look_like(shape.cairos, **slack)
      end
    end
  end

  it "draws a gradient's colours within a rounding" do
    %i[linear radial].product([*1..20]) do |paint, seed|
      shape = RandomShape.new(seed, geometry: :everything, style: :fill, paint:)
      expect(shape.ours).to look_like(shape.cairos, tolerance: 3, outliers: 14)
    end
  end
end
