# frozen_string_literal: true

require_relative "../rakelib/reference_pages"

RSpec.describe "The docs", :once do
  pages = Dir["#{Scripts::ROOT}/{,docs/,docs/reference/}*.md"].to_h { [_1, File.read(_1, encoding: "UTF-8")] }

  it "have signatures that agree with every public method", :untyped, :in_empty_folder,
     unix: "the rbs gem must be compiled" do
    output, errors, status = run_ruby("#{__dir__}/fixtures/check_signatures.rb")
    expect([output, status]).to match(["", be_success]), output + errors
  end

  it "have signatures that spec:typed enforces, private ones too", :in_empty_folder, if: ENV.key?("TYPE_CHECK_LOG") do
    output_of("Sprite.new.x = ''; DXRubyRS.const_get(:Frame).call_hooks([])", env: { "TYPE_CHECK_LOG" => "log" })
    expect(File.readlines("log")).to match [/x=. ArgumentTypeError/, /call_hooks. ArgumentTypeError/]
  end

  it "have reference pages that `rake reference` has brought up to date" do
    expect(pages.select { |path, _| path.include?("/docs/reference/") }).to eq Reference.pages
  end

  it "link only to files that exist" do
    targets = pages.flat_map do |path, text|
      text.scan(/\]\((?!https:)([^)#]+)/).flatten.map { File.expand_path(_1, File.dirname(path)) }
    end
    expect(targets.reject { File.exist?(_1) }).to be_empty
  end

  pages.each do |path, text|
    text.scan(/^```ruby\n(.*?)^```/m).flatten.each.with_index(1) do |code, number|
      it "run example #{number} of #{File.basename(path)}", :in_empty_folder do
        File.write("example.rb", code)
        _, errors, status = run_ruby("#{Scripts::ROOT}/exe/dxruby", "example.rb", "--frames", "120")
        expect([errors, status]).to match ["", be_success]
      end
    end
  end

  Dir["#{Scripts::ROOT}/examples/*.rb"].each do |path|
    it "run #{File.basename(path)}", :in_empty_folder do
      expect(run_ruby("#{Scripts::ROOT}/exe/dxruby", path, "--frames", "30").drop(1)).to match ["", be_success]
    end
  end
end
