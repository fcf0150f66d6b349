# frozen_string_literal: true

require "ripper"

RSpec.describe "The library" do
  # Ruby 3.3.0 refuses these. It refuses `*` and `**` there too, but so does Ruby 3.1, anywhere.
  describe "an anonymous & inside a block", :once do
    def found_in?(node, in_block: false)
      return false unless node.is_a?(Array)
      return true if in_block && (node in [:args_add_block, _, nil])

      in_block = true if %i[brace_block do_block lambda].include?(node.first)
      in_block = false if %i[def defs].include?(node.first)
      node.any? { found_in?(_1, in_block:) }
    end

    it "is in no Ruby file" do
      samples = ["def a(&) = b { c(&) }", "def a(&) = -> { c(&) }", "b { def a(&) = c(&) }", "def a(&x) = b { c(&x) }"]
      expect(samples.map { found_in?(Ripper.sexp(_1)) }).to eq [true, true, false, false]
      files = Dir["#{Scripts::ROOT}/{{lib,ext,examples,spec}/**/*.rb,exe/*}"]
      expect(files.select { found_in?(Ripper.sexp(File.read(_1, encoding: "UTF-8"), raise_errors: true)) }).to be_empty
    end
  end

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
    # Wine's Vulkan does not see these variables, so on Windows the back end is one that is not there.
    let(:no_drivers) do
      { "VK_ICD_FILENAMES" => "/none", "VK_DRIVER_FILES" => "/none",
        "WGPU_BACKEND" => Gem.win_platform? ? "metal" : "vulkan" }
    end

    def renderer(setting, env = {})
      output_of("Image.new(1, 1); puts((DXRubyRS.renderer rescue $!))", env: env.merge("DXRUBY_RENDERER" => setting))
    end

    it("chooses") { expect([renderer("cpu"), renderer("gpu")]).to eq %w[cpu gpu] }
    it("falls back to the CPU when unset") { expect(renderer(nil, no_drivers)).to eq "cpu" }

    it "loads no driver and prints nothing, when unset, until a window opens", unix: "it reads /proc" do
      script = "RenderTarget.new(9, 9).to_image; Window.update; p File.read('/proc/self/maps')[/vulkan|libEGL/]"
      expect(run_ruby("-rdxruby", "-e", script, env: { "DXRUBY_RENDERER" => nil }).first(2)).to eq ["nil\n", ""]
    end

    it("explains a missing adapter") { expect(renderer("gpu", no_drivers)).to match(/no GPU adapter.*DXRUBY_RENDERER/) }
    it("explains a wrong value") {
      expect(renderer("fast")).to eq 'DXRUBY_RENDERER must be auto, gpu or cpu, not "fast"'
    }
  end

  it "draws in a forked child, after drawing on several threads", unix: "Windows has no fork" do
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
