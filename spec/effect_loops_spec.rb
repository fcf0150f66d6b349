# frozen_string_literal: true

RSpec.describe "The run-time loops of an effect" do
  let(:image) { Image.new(40, 30, C_RED) }
  let(:overrun) { raise_error(DXRubyError, /loops did not end within 262144 turns/) }

  # Green if the loop has made `turns` turns.
  def counter(turns)
    body = "float n = 0; while (n != turns) n++; return float4(0, n == turns, 0, 1);"
    shader(body, "float turns;", turns: :float).tap { _1.turns = turns }
  end

  it "run for tens of thousands of turns" do
    expect(shaded(counter(60_000), Image.new(3, 2))[2, 1]).to eq C_GREEN
  end

  it "give the right result or raise, where a driver has a lower limit than ours" do
    outcome = begin
      shaded(counter(200_000), Image.new(1, 1))[0, 0]
    rescue DXRubyError => e
      e.message
    end
    expect(outcome).to DXRubyRS.renderer == :cpu ? eq(C_GREEN) : eq(C_GREEN).or(include("driver's limit"))
  end

  it "raise once if they have no end, and leave the target usable" do
    target = RenderTarget.new(640, 480)
    endless = counter(-1)
    12.times { target.draw_shader(_1 * 50, _1 * 40, image, endless) }
    expect { target.update.to_image }.to overrun
    expect { target.to_image }.not_to raise_error
    expect(target.draw_shader(0, 0, image, counter(5)).to_image[9, 9]).to eq C_GREEN
  end

  it "raise for a single pixel, with derivatives too, and in a target that another draws" do
    lone = "float n = 0; while (all(floor(uv * float2(40, 30)) == float2(33, 21))) n++; return "
    ["n;", "ddx(n);"].each { |result| expect { shaded(shader(lone + result), image) }.to overrun }
    inner = RenderTarget.new(4, 4).draw_shader(0, 0, image, counter(-1))
    expect { RenderTarget.new(4, 4).draw(0, 0, inner).to_image }.to overrun
  end

  it "do not raise for a place outside the picture, or for a branch that is not taken" do
    inside_only = shader("float n = 0; while (any(uv != saturate(uv))) n++; return float4(0, 1 + n, 0, 1);")
    expect(render(9, 9) { _1.draw_shader(3, 3, Image.new(3, 3), inside_only) }[4, 4]).to eq C_GREEN
    spin = "float spin(float x) { while (x < 2) x *= 1; return x; }"
    expect(shaded(shader("if (uv.x > 5) return spin(uv.x); return float4(0, 1, 0, 1);", spin), image)[0,
                                                                                                      0]).to eq C_GREEN
  end

  it "raise in a vertex shader" do
    vertex = "float4 V(float4 at : POSITION) : POSITION { while (at.y > -9) at.x++; return at; }"
    expect { shaded(shader("return 1;", vertex, "VertexShader = compile vs_3_0 V();"), image) }.to overrun
  end

  it "share an update with effects that have none" do
    plain = shader("return float4(0, 0, 1, 1);")
    picture = render(3, 1) do |it|
      [counter(3), plain, counter(4)].each_with_index do |e, x|
        it.draw_shader(x, 0, image, e)
      end
    end
    expect(pixels(picture)[0]).to eq [C_GREEN, C_BLUE, C_GREEN]
  end
end
