# frozen_string_literal: true

blur = <<~HLSL
  texture tex0; float2 step_size; float strength;
  sampler Samp0 = sampler_state { Texture = <tex0>; };
  float4 PS(float2 uv : TEXCOORD0) : COLOR0 {
    float4 sum = 0;
    for (int y = -1; y <= 1; y++) for (int x = -1; x <= 1; x++) sum += tex2D(Samp0, uv + float2(x, y) * step_size);
    return sum / 9;
  }
  float4 Flash(float2 uv : TEXCOORD0) : COLOR0 { float4 c = tex2D(Samp0, uv); c.rgb = lerp(c.rgb, 1, strength); return c; }
  float4 Wave(float2 uv : TEXCOORD0) : COLOR0 { return tex2D(Samp0, uv + sin(uv.yx * 20) * 0.02); }
  technique Blur { pass { PixelShader = compile ps_2_0 PS(); } }
  technique Flash { pass { PixelShader = compile ps_2_0 Flash(); } }
  technique Wave { pass { PixelShader = compile ps_2_0 Wave(); } }
HLSL
parameters = { step_size: :float, strength: :float }
random = Random.new(1)
picture = Image.create_from_array(640, 480, random.bytes(640 * 480 * 4).bytes)
sprite = picture.slice(0, 0, 32, 32)
target = RenderTarget.new(640, 480)
shader = Shader.new(Shader::Core.new(blur, parameters))
plain = ["plain draw", -> { target.draw(0, 0, picture).update }]
places = Array.new(1000) { [random.rand(600), random.rand(440), random.rand] }

time("Shader::Core.new, three techniques", ["copy of the source", lambda {
  blur.dup
}]) { Shader::Core.new(blur, parameters) }
{ "nine reads at texel centres" => [:Blur, 1], "nine filtered reads" => [:Blur, 1.5], "wave" => [:Wave, 0] }
  .each do |name, (technique, texels)|
    shader.technique = technique
    shader.step_size = [texels / 640.0, texels / 480.0]
    time("Shader, 640x480, #{name}", plain) { target.draw_shader(0, 0, picture, shader).update }
  end
shader.technique = :Flash
plain = ["plain draws", -> { places.each { |x, y| target.draw(x, y, sprite) }.then { target.update } }]
time("Shader, 1,000 32x32 with their own values", plain) do
  places.each { |x, y, strength| target.draw_shader(x, y, sprite, shader.tap { _1.strength = strength }) }
  target.update
end
