# frozen_string_literal: true

RSpec.describe "draw_many" do
  let(:image) { Image.new(7, 5, [200, 255, 0, 0]).box_fill(0, 0, 2, 2, C_BLUE) }

  def scene
    pixels(render(40, 30) do |target|
      target.ox = 3
      yield target.draw_box_fill(10, 0, 20, 30, C_GREEN, 1)
    end)
  end

  { "Arrays" => :itself.to_proc, "packed Strings" => ->(list) { list.pack("f*") } }.each do |kind, encode|
    it "draws from #{kind} what single draws would" do
      random = Random.new(5)
      8.times do |z|
        xs, ys, angle, scale, alpha = [-40..160, -40..120, 0..1440, 1..8, 0..1020].map do |range|
          Array.new(30) { random.rand(range) / 4.0 }
        end
        positions = encode[xs.zip(ys).flatten]
        expect(scene { _1.draw_many(image, positions, z) })
          .to eq(scene { |target| 30.times { target.draw(xs[_1], ys[_1], image, z) } })
        expect(scene { _1.draw_many(image, positions, alpha: encode[alpha]) })
          .to eq(scene { |target| 30.times { target.draw_alpha(xs[_1], ys[_1], image, alpha[_1]) } })
        shared = { alpha: 99, blend: :add }
        options = Array.new(30) { { angle: angle[_1], scale_x: scale[_1], scale_y: scale[_1], z:, **shared } }
        expect(scene { _1.draw_many(image, positions, z, angle: encode[angle], scale: encode[scale], **shared) })
          .to eq(scene { |target| 30.times { target.draw_ex(xs[_1].to_i, ys[_1].to_i, image, options[_1]) } })
      end
    end
  end

  it "clamps alpha, and takes z as a keyword" do
    expect(scene { _1.draw_many(image, [9, 0, 9, 9], alpha: [300, -56], z: 2) })
      .to eq(scene { _1.draw(9, 0, image, 2) })
  end

  it "takes one tint, or one for each" do
    tints = [C_GREEN, "#f808"]
    expect(scene { _1.draw_many(image, [5, 0, 5, 9], tint: tints, alpha: 200) })
      .to eq(scene { |target| tints.zip([0, 9]) { |tint, y| target.draw_ex(5, y, image, tint:, alpha: 200) } })
    expect(scene { _1.draw_many(image, [5, 0], tint: C_BLUE) }).to eq(scene { _1.draw_ex(5, 0, image, tint: C_BLUE) })
  end

  it "reserves nothing from a list that does not fit" do
    picture = scene do |target|
      expect { target.draw_many(image, [1, 2, 3]) }.to raise_error(ArgumentError, /an x and a y/)
      expect { target.draw_many(image, "abc") }.to raise_error(ArgumentError, /pack/)
      expect { target.draw_many(image, [1, 2], alpha: [1, 2]) }.to raise_error(ArgumentError, /2 numbers for 1/)
      expect { target.draw_many(image, [1, 2, [3], 4]) }.to raise_error(TypeError, /positions/)
      expect { target.draw_many(image, [1, 2], tint: %w[red blue]) }.to raise_error(ArgumentError, /2 colours for 1/)
      expect { target.draw_many(image, [1, 2], angel: 3) }.to raise_error(ArgumentError, /unknown keyword: :angel/)
      target.draw_many(image, []).draw_many(image, [Float::NAN, 0, 1e30, -1e30].pack("f*"))
    end
    expect(picture).to eq(scene { nil })
  end
end
