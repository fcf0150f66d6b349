# frozen_string_literal: true

require_relative "conformance/comparison"
require_relative "conformance/recording"

RSpec.describe "What the original DXRuby returned" do
  kit = File.join(__dir__, "conformance")

  Dir["#{kit}/cases/*.rb"].each do |case_file|
    topic = File.basename(case_file, ".rb")

    describe topic do
      before(:all) do
        Dir.mktmpdir do |scratch|
          script = ["-rdxruby_rs", "-r#{kit}/harness", "-e", "Conformance.run(*ARGV)", case_file, "results"]
          _, @errors, @status = run_ruby(*script, chdir: scratch)
          @results = Recording.results("#{scratch}/results").to_h { |name, _, result| [name, result] }
        end
      end

      it("exits cleanly") { expect(@status).to be_success, @errors }

      Recording.load("#{kit}/expected/#{topic}.json").each do |name, entry|
        it name do
          slack = entry.values_at("tolerance", "outliers")
          expect(Comparison.difference(entry["result"], @results.fetch(name), *slack)).to be_nil
        end
      end
    end
  end
end
