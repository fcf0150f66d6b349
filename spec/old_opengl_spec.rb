# frozen_string_literal: true

RSpec.describe "OpenGL 3.3", :once, unix: "Mesa stands in for an old driver" do
  it "opens, and draws sprites and smooth shapes" do
    env = { "DXRUBY_RENDERER" => "gpu", "WGPU_BACKEND" => "gl",
            "MESA_GL_VERSION_OVERRIDE" => "3.3", "MESA_GLSL_VERSION_OVERRIDE" => "330" }
    expect(output_of(<<~RUBY, env:)).to eq [C_RED, C_BLUE, :gpu].inspect
      target = RenderTarget.new(40, 20).draw_ellipse(10, 10, 8, fill: C_RED).draw(20, 0, Image.new(20, 20, C_BLUE))
      p [target.to_image[10, 10], target.to_image[30, 10], DXRubyRS.renderer]
    RUBY
  end
end
