# frozen_string_literal: true

# Writing small effects.
module Effects
  def effect_source(body, declarations = "", states = "")
    <<~HLSL
      texture tex0;
      #{declarations}
      sampler Samp0 = sampler_state { Texture = <tex0>; };
      float4 PS(float2 uv : TEXCOORD0, float4 color : COLOR0) : COLOR0 { #{body} }
      technique { pass { #{states} PixelShader = compile ps_3_0 PS(); } }
    HLSL
  end

  def shader(*source, **parameters) = Shader.new(Shader::Core.new(effect_source(*source), parameters))

  def shaded(shader, image, **options)
    render(image.width, image.height) { _1.draw_ex(0, 0, image, shader:, blend: :none, **options) }
  end

  # The value of `result`, from -128 to 128, after `statements` have run with each of `xs` as `x`.
  # `x` comes from the pixel's position, so nothing is folded. It travels in three channels.
  def computed(result, xs, statements = "", declarations = "")
    choice = xs.each_with_index.map { |x, i| "uv.x * #{xs.size} < #{i + 1} ? #{x.to_f} : " }.join
    effect = shader(<<~HLSL, declarations)
      float x = #{choice} 0; #{statements}
      float _r = (#{result}) + 128;
      return float4(floor(_r), floor(frac(_r) * 256), floor(frac(_r * 256) * 256), 255) / 255;
    HLSL
    pixels(shaded(effect, Image.new(xs.size, 1)))[0].map do |_, high, middle, low|
      high - 128 + ((middle + (low / 256.0)) / 256)
    end
  end
end
