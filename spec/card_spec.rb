# frozen_string_literal: true

RSpec.describe "The example card" do
  it "is the same from four threads as from one" do
    expect(output_of(<<~RUBY)).to eq "16 true [1200, 630]"
      require "#{Scripts::ROOT}/examples/card"
      titles = Array.new(16) { "Card \#{_1}: \#{%w[Wrapped 折り返し مرحبا שלום].rotate(_1).join(" ") * (1 + (_1 % 3))}" }
      threads = titles.each_slice(4).map { |own| Thread.new { own.map { card(_1, "A byline") } } }
      threaded = threads.flat_map(&:value)
      picture = Image.load_from_memory(threaded.first)
      print [threaded.uniq.size, threaded == titles.map { card(_1, "A byline") }, [picture.width, picture.height].inspect] * " "
    RUBY
  end
end
