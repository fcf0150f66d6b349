# frozen_string_literal: true

require_relative "conformance/comparison"
require_relative "conformance/recording"

RSpec.describe "What the original DXRuby returned" do
  kit = File.join(__dir__, "conformance")
  # These record the original's three defects of colour. Their right values come from the formulas instead.
  departures = File.readlines("#{kit}/departures.txt", chomp: true).map { _1.split(": ", 2) }

  # Dividing by a small alpha magnifies a rounding, so pictures are compared as a target holds them.
  def premultiplied(result)
    Recording.map_images(result) do |image|
      pixels = image["argb"].bytes.each_slice(4).map { |alpha, *rgb| [alpha, *rgb.map { (_1 * alpha / 255.0).round }] }
      image.merge("argb" => pixels.flatten.pack("C*"))
    end
  end

  def by_formula(case_file, names, scratch)
    _, errors, status = run_ruby("#{__dir__}/fixtures/formulas.rb", case_file, "by_formula", *names, chdir: scratch)
    raise errors unless status.success?

    Marshal.load(File.binread("#{scratch}/by_formula")) # rubocop:disable Security/MarshalLoad
  end

  Dir["#{kit}/cases/*.rb"].each do |case_file|
    topic = File.basename(case_file, ".rb")
    departing = departures.filter_map { |departure_topic, name| name if departure_topic == topic }

    describe topic do
      before(:all) do
        Dir.mktmpdir do |scratch|
          script = ["-rdxruby_rs", "-r#{kit}/harness", "-e", "Conformance.run(*ARGV)", case_file, "results"]
          _, @errors, @status = run_ruby(*script, chdir: scratch)
          @results = Recording.results("#{scratch}/results").to_h { |name, _, result| [name, result] }
          @by_formula = by_formula(case_file, departing, scratch) unless departing.empty?
        end
      end

      it("exits cleanly") { expect(@status).to be_success, @errors }

      departing.each do |name|
        it "departs from \"#{name}\", by formula" do
          expected, actual = [@by_formula, @results].map { premultiplied(_1.fetch(name)) }
          expect(Comparison.difference(expected, actual, 2, 0)).to be_nil
        end
      end

      Recording.load("#{kit}/expected/#{topic}.json").except(*departing).each do |name, entry|
        it name do
          slack = entry.values_at("tolerance", "outliers")
          expect(Comparison.difference(entry["result"], @results.fetch(name), *slack)).to be_nil
        end
      end
    end
  end
end
