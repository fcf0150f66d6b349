# frozen_string_literal: true

# Bends a picture with an HLSL effect, and saves it as out.png.
require "dxruby_rs"

HLSL = <<~HLSL
  float time;
  float2 centre;
  texture tex0;
  sampler Picture = sampler_state { Texture = <tex0>; MinFilter = LINEAR; MagFilter = LINEAR; };

  float4 Ripple(float2 uv : TEXCOORD0) : COLOR0 {
    float2 away = (uv - centre) * float2(2, 1);
    float wave = sin(length(away) * 45 - time) * saturate(1 - length(away));
    float4 color = tex2D(Picture, uv + away * wave * 0.04);
    return float4(color.rgb + wave * 0.12, color.a);
  }

  technique Water { pass { PixelShader = compile ps_2_0 Ripple(); } }
HLSL

floor = Image.new(480, 240, [20, 90, 150])
(0...72).select { (_1 + (_1 / 12)).even? }.each do |cell|
  y, x = cell.divmod(12).map { _1 * 40 }
  floor.box_fill(x, y, x + 39, y + 39, [70, 170, 210])
end
floor.draw_font(96, 88, "波紋 ripples", Font.new(56))

ripple = Shader.new(Shader::Core.new(HLSL, time: :float, centre: :float), "Water")
ripple.time = 1.5
ripple.centre = [0.5, 0.5]
RenderTarget.new(480, 240).draw_shader(0, 0, floor, ripple).to_image.save("out.png")
