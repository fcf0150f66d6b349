# frozen_string_literal: true

RSpec.describe Shader do
  let(:image) { speckled(4, 3) }
  let(:dot) { Image.new(1, 1, C_WHITE) }
  let(:copying) { shader("return tex2D(Samp0, uv);") }

  def color_of(shader, **options) = shaded(shader, dot, **options)[0, 0]

  it "lands each texel on its pixel, however it is drawn" do
    sprite = Sprite.new(2, 1, image).tap { _1.shader = copying }
    expected = render { _1.draw(2, 1, image) }
    expect(render { _1.draw_shader(2, 1, image, copying) }).to look_like(expected)
    expect(render { |target| sprite.tap { _1.target = target }.draw }).to look_like(expected)
    turned = { angle: 90, scale_x: 2, scale_y: 2 }
    expect(render { _1.draw_ex(5, 5, image, shader: copying, **turned) })
      .to look_like(render { _1.draw_ex(5, 5, image, turned) }, tolerance: 3)
  end

  it "serves draw_font_ex" do
    green = shader("return tex2D(Samp0, uv) * float4(0, 1, 0, 1);")
    expect(render { _1.draw_font_ex(0, 0, "A", Font.new(16), shader: green) })
      .to look_like(render { _1.draw_font_ex(0, 0, "A", Font.new(16), color: C_GREEN) }, tolerance: 1)
  end

  it "spans a shared tile's part of its sheet, and has the draw's alpha in COLOR0" do
    tile = Image.new(4, 1).slice_tiles(4, 1)[2]
    expect(shaded(shader("return float4(uv, color.ab);"), tile, alpha: 51)[0, 0])
      .to match [255, 159, be_between(127, 128), 51]
  end

  describe "sampling" do
    let(:strip) { Image.create_from_array(2, 1, [255, 40, 0, 0, 255, 200, 0, 0]) }

    def reds(states, offset)
      sampler = "sampler S = sampler_state { Texture = (tex0); #{states} };"
      effect = shader("return tex2D(S, float2(uv.x * 3 - 1 + #{offset}, 0.5));", sampler)
      picture = render(6, 1) { _1.draw_ex(0, 0, strip, shader: effect, scale_x: 3, center_x: 0, blend: :none) }
      pixels(picture)[0].map { _1[1] }
    end

    {
      "wrap" => [40, 200, 40, 200, 40, 200], "Mirror" => [200, 40, 40, 200, 200, 40],
      "CLAMP" => [40, 40, 40, 200, 200, 200], "border; BorderColor = 0xff640000" => [100, 100, 40, 200, 100, 100]
    }.each do |mode, texels|
      it "addresses by #{mode}" do
        expect(reds("AddressU = #{mode}; MagFilter = Point;", 0)).to eq texels
        between = texels.each_cons(2).map { |left, right| be_within(2).of((left * 0.75) + (right * 0.25)) }
        expect(reds("AddressU = #{mode}; MagFilter = LINEAR;", 0.125).first(5)).to match between
      end
    end

    it "clamps and filters sampler 0, wraps and points the others, and reads black from no texture" do
      declarations = "texture other, unset; sampler A = sampler_state { Texture = <other>; };
                      sampler B : register(s0) = sampler_state { Texture = <other>; };
                      sampler C = sampler_state { Texture = <unset>; };"
      effect = shader("return float4(tex1D(A, 1.4).r, tex1D(B, 1.4).r, tex2Dlod(B, 0.5).r, tex2Dproj(C, 1).a);",
                      declarations, other: :texture)
      effect.other = strip
      expect(color_of(effect)).to match [255, 40, 200, be_within(1).of(120)]
    end
  end

  describe "passes" do
    def over_background(body, states) = render(1, 1) { _1.draw_shader(0, 0, dot, shader(body, "", states)) }[0, 0]

    {
      "" => [255, 66, 77, 62], "AlphaBlendEnable = false;" => [102, 120, 102, 20],
      "SrcBlend = ONE; DestBlend = one;" => [255, 150, 162, 110],
      "SrcBlend = DestColor; DestBlend = Zero;" => [255, 14, 24, 7],
      "BlendOp = RevSubtract; DestBlend = One;" => [255, 0, 19, 82], "BlendOp = Max;" => [255, 120, 102, 90],
      "SeparateAlphaBlendEnable = false;" => [194, 87, 101, 81], "ColorWriteEnable = Red | Alpha;" => [255, 66, 60, 90],
      "AlphaTestEnable = true; AlphaFunc = Greater; AlphaRef = 102;" => [255, 30, 60, 90]
    }.each do |states, expected|
      it "blend by `#{states}`" do
        expect(over_background("return float4(120, 102, 20, 102) / 255;", states))
          .to match expected.map { be_within(1).of(_1) }
      end
    end

    it "discard with clip and discard" do
      effect = shader("clip(uv - 0.3); if (uv.x > 0.8) discard; return 1;")
      expect(sketch(shaded(effect, Image.new(4, 2)))).to eq %w[.... .##.]
    end

    it "run in turn, and belong to the chosen technique" do
      core = Shader::Core.new(<<~HLSL)
        void PS(out float4 result : COLOR, uniform float4 color) { result = color; }
        technique Two { pass { PixelShader = compile ps_2_0 PS(float4(1, 0, 0, 1)); }
                        pass P1 { PixelShader = compile ps_2_0 PS(float4(0, 0, 1, 0.2)); } }
        technique Fixed { pass {} }
      HLSL
      colors = [nil, :Fixed, "unknown", "Two"].map do |name|
        render(1, 1) do |target|
          target.draw_shader(0, 0, dot, Shader.new(core, name))
        end[0, 0]
      end
      expect(colors).to eq [[255, 204, 0, 51], C_WHITE, C_WHITE, [255, 204, 0, 51]]
    end
  end

  describe "a vertex shader" do
    def through(matrix, picture, body = "tex2D(S, input.uv)")
      effect = Shader.new(Shader::Core.new(<<~HLSL, m: :float)).tap { _1.m = matrix.flatten }
        float4x4 m; texture tex0; sampler S = sampler_state { Texture = <tex0>; };
        struct Out { float4 position : POSITION; float2 uv : TEXCOORD0; };
        Out VS(float4 position : POSITION, float2 uv : TEXCOORD0) { Out o = { mul(position, m), uv }; return o; }
        float4 PS(Out input, float2 at : VPOS) : COLOR { return #{body}; }
        technique { pass { VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 PS(); } }
      HLSL
      render { _1.draw_shader(0, 0, picture, effect) }
    end

    let(:to_clip) { [[0.125, 0, 0, 0], [0, -0.125, 0, 0], [0, 0, 1, 0], [-1, 1, 0, 1]] }

    it "gets the half-pixel offset that Direct3D 9 needs" do
      expect(through(to_clip, image)).to look_like(render { _1.draw(0, 0, image) })
      expect(through(to_clip, image, "float4(at / 255, 0, 1)")[3, 2]).to eq [255, 3, 2, 0]
    end

    it "interpolates with perspective" do
      to_clip[0] = [0.125, 0, 0, 0.0625]
      # Pixel i shows the x at which (x / 8 - 1) / (1 + x / 16) is i / 8 - 1.
      expected = (0..9).map { |i| be_within(1).of(255 * ((16.0 * i / (24 - i)) + 0.5) / 16) }
      expect(pixels(through(to_clip, Image.new(16, 16), "float4(input.uv, 0, 1)"))[8].first(10).map { _1[1] })
        .to match expected
    end

    it "is clipped by the near and far planes" do
      to_clip[0][2] = 0.125
      to_clip[3][2] = -0.3125
      expect(sketch(through(to_clip, Image.new(16, 16, C_RED)))[5]).to eq "...########....."
    end
  end

  describe "parameters" do
    let(:core) do
      source = effect_source("return float4(rgb.r, n / 255.0, list[1].y, 1);",
                             "float3 rgb = 0.2; int n; float2 list[2];")
      Shader::Core.new(source, rgb: :float, "n" => :int, list: :float, absent: :float, odd: :string)
    end
    let(:effect) { Shader.new(core) }

    it "are singleton methods that give back what they were given" do
      effect.rgb = :anything
      effect.singleton_class.send(:protected, :n)
      expect([effect.rgb, effect.list, effect.technique, effect.dup.rgb, effect.clone.rgb])
        .to eq [:anything, nil, nil, :anything, :anything]
      expect(effect).not_to respond_to(:n)
      expect(core.param).to include(technique: :technique, rgb: :float)
    end

    it "are copied shallowly at the draw and converted at the update" do
      effect.list = list = [0, 0, 0, 0]
      effect.n = 7.9
      effect.absent = 1
      target = RenderTarget.new(1, 1).draw_shader(0, 0, dot, effect)
      effect.n = 99
      list[3] = 1
      GC.compact
      expect(target.to_image[0, 0]).to eq [255, 51, 7, 255]
    end

    it "keep the last value that any Shader of the Core drew with" do
      effect.rgb = [1r, 0, 0]
      expect([Shader.new(core), effect, Shader.new(core)].map { color_of(_1)[1] }).to eq [51, 255, 255]
    end

    it "take a Vector" do
      require "dxruby/dev"
      effect.list = DXRuby::Vector.new(0, 0, 0, 0.4)
      expect(color_of(effect)[3]).to eq 102
    end

    it "are named when they are wrong" do
      expect { color_of(effect.dup.tap { _1.rgb = [[1]] }) }.to raise_error(TypeError, /shader's rgb/)
      expect { color_of(effect.dup.tap { _1.odd = 1 }) }.to raise_error(DXRubyError, /shader's odd/)
      expect { color_of(shader("return 1;", t: :texture).tap { _1.t = 5 }) }.to raise_error(DXRubyError, /shader's t /)
      expect { color_of(effect.tap { core.dispose }) }.to raise_error(DXRubyError, /disposed/)
    end

    it "may be the target that is being drawn on" do
      effect = shader("return tex2D(S, uv).gbra;", "texture t; sampler S = sampler_state { Texture = <t>; };",
                      t: :texture)
      effect.t = target = RenderTarget.new(1, 1, C_RED).update
      expect(target.draw_shader(0, 0, dot, effect).to_image[0, 0]).to eq C_BLUE
    end
  end

  it "carries on after a device loss", :gpu do
    shaded(copying, image)
    DXRubyRS.lose_device
    expect(shaded(copying, image)).to look_like(image)
  end
end
