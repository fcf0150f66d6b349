# frozen_string_literal: true

RSpec.describe "dxruby doctor", :in_empty_folder, :once do
  include TheCommand

  # The report, after `changes` have made up a machine.
  def report_with(changes)
    output_of(<<~RUBY)
      %w[command command/doctor].each { require "dxruby_rs/\#{_1}" }
      module DXRubyRS
        #{changes}
        Command::Doctor.report
      end
    RUBY
  end

  it "diagnoses a machine with no display", unix: "Windows always has a display" do
    report, = dxruby("doctor", env: { "DISPLAY" => nil, "WAYLAND_DISPLAY" => nil, "DXRUBY_HEADLESS" => nil })
    expect(report).to match(/renderer +cpu, because.*adapter.*display +missing.*--headless.*sound.*fonts +\S/m)
  end

  it "finds nothing wrong with a whole install" do
    expect(dxruby("doctor").first.scan(/^\w+/)).to eq %w[dxruby_rs renderer adapter display sound pads fonts]
  end

  it "gives each system its own advice" do
    linux, windows, macos = %i[linux windows macos].map { report_with(<<~RUBY) }
      def Host.kind = :#{_1}
      %i[adapter display].each { |part| Command::Doctor.define_singleton_method(part) { raise DXRubyError } }
    RUBY
    expect([linux, windows, macos]).to match [/mesa-vulkan.*xvfb/m, /Windows Update/, /Metal comes/]
    expect(windows + macos).not_to match(/Debian|xvfb/)
  end

  describe "with the original installed" do
    let(:env) { { "GEM_PATH" => ["#{Dir.pwd}/store", *Gem.path].join(File::PATH_SEPARATOR), "RUBYOPT" => nil } }

    before do
      specification = Gem::Specification.new("dxruby", "1.4.7") { _1.summary = "The original" }
      write "store/specifications/dxruby-1.4.7.gemspec" => specification.to_ruby,
            "store/gems/dxruby-1.4.7/lib/dxruby.rb" => "abort 'the original'"
    end

    it "says how to remove it" do
      expect(dxruby("doctor", env:).first).to match(/^conflict +the original.*\n.*gem uninstall dxruby/)
      write "site/dxruby.so" => ""
      expect(dxruby("doctor", env: { "RUBYLIB" => "site" }).first).to match(%r{^conflict.*\n.*Remove .*site/dxruby.so})
    end

    it "is not loaded under the command, by any name" do
      # Any native library stands in for an original that would load.
      FileUtils.cp($LOAD_PATH.resolve_feature_path("etc.so").last, "dxruby.so")
      ["gem 'dxruby'; require 'dxruby'", "require './dxruby'", "require_relative 'dxruby.so'"].each do |loading|
        game = "TracePoint.trace(:raise) { abort 'tried' if _1.raised_exception.message.include?('dxruby.so') }
                #{loading}; print DXRubyRS::VERSION"
        expect(dxruby_on(game, env:)).to match [DXRubyRS::VERSION, "", be_success]
      end
    end
  end
end
