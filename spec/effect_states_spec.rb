# frozen_string_literal: true

RSpec.describe "The states of an effect" do
  let(:ramp) { Image.new(4, 1).tap { |it| 4.times { it[_1, 0] = [255, 64 * _1, 128, 0] } } }
  let(:blue) { Image.new(1, 1, [255, 0, 0, 200]) }

  # `P` reads the sampler `S` at `at`, or the pass has no pixel shader.
  def effect(pass, sampler: "", at: "uv", vertex: "")
    core = Shader::Core.new(<<~HLSL, other: :texture)
      texture tex0, other;
      sampler S = sampler_state { #{sampler} };
      sampler Other = sampler_state { Texture = <other>; };
      float4 P(float2 uv : TEXCOORD0) : COLOR { return tex2D(S, #{at}); }
      float4 Face(float side : VFACE) : COLOR { return float4(side > 0, side < 0, 0, 1); }
      float4 V(float4 at : POSITION, inout float2 uv : TEXCOORD0) : POSITION {
        return float4(((at.xy + 0.5) * float2(0.5, -2) + float2(-1, 1)) * float2(#{vertex} 1, 1) - float2(0.25, -1), 0, 1);
      }
      technique { pass { #{pass.sub("SHADER", "PixelShader = compile ps_2_0 P();")} } }
    HLSL
    Shader.new(core).tap { _1.other = blue }
  end

  def row(shader, **options) = pixels(shaded(shader, ramp, **options))[0]
  def reds(shader, **options) = row(shader, **options).map { _1[1] }
  def near(values) = values.map { be_within(1).of(_1) }

  it "take the ordinary ones that change nothing" do
    states = "FillMode = Solid; ShadeMode = Flat; CullMode = CCW; SRGBWriteEnable = false; StencilEnable = true;
              StencilRef = 3; ZEnable = TRUE; Lighting = false; LightEnable[0] = true; MaterialDiffuse = {1, 1, 1, 1};
              FogEnable = FALSE; FogColor = 0xff000000; PointSpriteEnable = false; Wrap0 = 0; VertexShader = NULL;
              ColorOp[0] = Add; MipFilter[0] = Linear; MultiSampleAntialias = false; Sampler[0] = (S); SHADER"
    expect(row(effect(states, sampler: "SRGBTexture = FALSE; MipMapLodBias = -1; AddressW = MIRRORONCE;")))
      .to eq pixels(ramp)[0]
  end

  it "mirror once, and then clamp" do
    found = ["uv - 1", "uv - 2", "uv + 1"].map { reds(effect("SHADER", sampler: "AddressU = MIRRORONCE;", at: _1)) }
    expect(found).to eq [[192, 128, 64, 0], [192] * 4, [192] * 4]
  end

  it "decode sRGB on reading, and encode it on writing" do
    expect(reds(effect("SHADER", sampler: "SRGBTexture = TRUE;"))).to match near([0, 13, 55, 134])
    expect(reds(effect("SRGBWriteEnable = TRUE; SHADER"))).to match near([0, 137, 188, 225])
    expect(reds(effect("SRGBWriteEnable = 1; SRGBTexture[0] = 1; SHADER"))).to match near([0, 64, 128, 192])
  end

  { "None" => [true] * 4, "CCW" => [true, false, true, true],
    "CW" => [false, true, false, false] }.each do |mode, shown|
    it "cull by the winding with #{mode}" do
      draws = [{}, { scale_x: -1 }, { scale_x: -1, scale_y: -1 }, { angle: 180 }]
      expect(draws.map { row(effect("CullMode = #{mode}; SHADER"), **_1)[1][2] == 128 }).to eq shown
      placed = ["", "-"].map { effect("CullMode = #{mode}; VertexShader = compile vs_2_0 V(); SHADER", vertex: _1) }
      expect(placed.map { row(_1)[1][2] == 128 }).to eq shown.first(2)
    end
  end

  it "tell the winding in VFACE" do
    face = effect("PixelShader = compile ps_3_0 Face();")
    expect([1, -1].map { row(face, scale_y: _1)[0] }).to eq [[255, 255, 0, 0], [255, 0, 255, 0]]
  end

  ["Texture[0] = <other>; SHADER", "Sampler[0] = (Other); SHADER", "Sampler[0] = <Other>;", "Texture[0] = (other);",
   "SHADER Sampler[0] = sampler_state { Texture = <other>; };"].each do |pass|
    it("bind a stage by `#{pass}`") { expect(row(effect(pass)).uniq).to eq [blue[0, 0]] }
  end

  it "address a stage, and read black from no texture" do
    expect(reds(effect("AddressU[0] = Wrap; SHADER", at: "uv + 0.5"))).to eq [128, 192, 0, 64]
    expect(row(effect("Texture[0] = NULL; SHADER")).uniq).to eq [[255, 0, 0, 0]]
  end

  {
    "" => [128, 192, 128, 0],
    "ColorOp[0] = Modulate2x; AlphaOp[0] = SelectArg1; AlphaArg1[0] = Texture;" => [255, 255, 255, 0],
    "ColorOp[0] = SelectArg2; ColorArg2[0] = Texture | Complement;" => [128, 63, 127, 255],
    "TextureFactor = 0x00402010; ColorOp[0] = Subtract; ColorArg2[0] = TFactor;" => [128, 128, 96, 0],
    "Texture[1] = <other>; ColorOp[1] = Add; ColorArg1[1] = Texture; ColorArg2[1] = Current;" => [128, 192, 128, 200],
    "Texture[1] = <other>; ColorOp[1] = BlendDiffuseAlpha; ColorOp[2] = Disable;" => [128, 96, 64, 100],
    "ColorOp[0] = Disable;" => [128, 255, 255, 255]
  }.each do |pass, color|
    it "combine without a pixel shader by `#{pass}`" do
      shader = effect("#{pass} SrcBlend = One; DestBlend = Zero;")
      over_black = render(4, 1) { _1.draw_box_fill(0, 0, 3, 0, C_BLACK).draw_ex(0, 0, ramp, shader:, alpha: 128) }
      expect([row(effect(pass), alpha: 128)[3][0], *over_black[3, 0].drop(1)]).to match near(color)
    end
  end
end
