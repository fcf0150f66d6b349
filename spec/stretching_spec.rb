# frozen_string_literal: true

RSpec.describe "An upright picture that is stretched" do
  let(:blue) { [255, 0, 0, 255] }
  let(:red) { [255, 255, 0, 0] }

  def colors_of(target) = target.to_image.to_rgba.bytes.each_slice(4).map { _1.rotate(-1) }.tally

  it "repeats each texel across a target that is wider than the rasteriser's strips" do
    random = Random.new(1)
    texels = Array.new(400) { [255, *Array.new(3) { random.rand(256) }] }
    image = Image.create_from_array(400, 1, texels.flatten)
    { 3 => texels, -3 => texels.reverse }.each do |scale, expected|
      target = RenderTarget.new(1200, 2).tap { _1.mag_filter = TEXF_POINT }
      result = target.draw_scale(scale.positive? ? 0 : 1200, 0, image, scale, 2, 0, 0).to_image
      expect(Array.new(1200) { result[_1, 1] }).to eq(expected.flat_map { [_1] * 3 })
    end
  end

  it "hides what lies below only where it covers it" do
    backdrop = Image.new(4, 4, red)
    { 10 => { red => 1600 }, 9.85 => { red => 39 * 39, blue => 79 } }.each do |scale, expected|
      target = RenderTarget.new(40, 40).draw(0, 0, Image.new(40, 40, blue))
      expect(colors_of(target.draw_scale(0, 0, backdrop, scale, scale, 0, 0))).to eq expected
    end
  end

  it "leaves the corners to the background when it is turned" do
    target = RenderTarget.new(40, 40, blue).draw_ex(18, 18, Image.new(4, 4, red), scale_x: 10, scale_y: 10, angle: 45)
    expect(colors_of(target).keys).to contain_exactly(red, blue)
  end
end
