# frozen_string_literal: true

RSpec.describe "The library" do
  describe "names", :once do
    it "can be reopened at the top level" do
      expect(output_of("class Image; def area = width * height; end; p DXRuby::Image.new(2, 3).area")).to eq "6"
    end

    it "stay inside DXRuby under $dxruby_no_include" do
      output, = run_ruby("-e", "$dxruby_no_include = true; require 'dxruby'; p [defined?(Image), DXRuby::VERSION]")
      expect(output).to eq %([nil, "1.4.7"]\n)
    end

    it "load without a warning" do
      expect(run_ruby("-w", "-e", "require 'dxruby'")[1]).to eq ""
    end
  end

  describe "DXRUBY_RENDERER", :once do
    let(:no_drivers) { { "VK_ICD_FILENAMES" => "/none", "VK_DRIVER_FILES" => "/none", "WGPU_BACKEND" => "vulkan" } }

    def renderer(setting, env = {})
      output_of("Image.new(1, 1); puts((DXRubyRS.renderer rescue $!))", env: env.merge("DXRUBY_RENDERER" => setting))
    end

    it("chooses") { expect([renderer("cpu"), renderer("gpu")]).to eq %w[cpu gpu] }
    it("falls back to the CPU when unset") { expect(renderer(nil, no_drivers)).to eq "cpu" }

    it "loads no driver and prints nothing, when unset, until a window opens" do
      script = "RenderTarget.new(9, 9).to_image; Window.update; p File.read('/proc/self/maps')[/vulkan|libEGL/]"
      expect(run_ruby("-rdxruby", "-e", script, env: { "DXRUBY_RENDERER" => nil }).first(2)).to eq ["nil\n", ""]
    end

    it("explains a missing adapter") { expect(renderer("gpu", no_drivers)).to match(/no GPU adapter.*DXRUBY_RENDERER/) }
    it("explains a wrong value") {
      expect(renderer("fast")).to eq 'DXRUBY_RENDERER must be auto, gpu or cpu, not "fast"'
    }
  end

  it "draws in a forked child, after drawing on several threads" do
    expect(output_of(<<~RUBY)).to eq "[255, 255, 0, 0]\n[255, 255, 0, 0]"
      image = Image.new(640, 480, C_RED)
      draw = -> { RenderTarget.new(640, 480).tap { |it| 9.times { it.draw(0, 0, image) } }.to_image[9, 9] }
      draw.call
      Process.wait(fork { GC.start; p draw.call })
      p draw.call
    RUBY
  end

  it "draws from several threads at once" do
    colors = Array.new(4) { [255, _1, 0, 0] }
    seen = colors.map do |color|
      Thread.new { Array.new(30) { render(2, 2) { _1.draw(0, 0, Image.new(2, 2, color)) }[1, 1] }.uniq }
    end
    expect(seen.flat_map(&:value)).to eq colors
  end
end
