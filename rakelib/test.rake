# frozen_string_literal: true

require "tmpdir"

RENDERERS = %w[cpu gpu].freeze

# The extension must have come from `compile:checked`; a spec sees to that.
def rspec(environment, *arguments, ruby: [RbConfig.ruby], **options)
  sh environment.merge("OVERFLOW_CHECKS" => "1"), *ruby,
     "-e", "require 'rspec/core'; RSpec::Core::Runner.invoke", "--", *arguments, **options
end

# RSpec and Minitest are plain Ruby, so this Ruby's copies serve that of another system.
def test_library_paths
  gems = %w[rspec-core rspec-expectations rspec-mocks rspec-support diff-lcs minitest]
  gems.flat_map { Gem::Specification.find_by_name(_1).full_require_paths }
end

RENDERERS.each do |renderer|
  desc "Run the specs on the #{renderer} renderer"
  task "spec:#{renderer}" => "compile:checked" do
    rspec({ "DXRUBY_RENDERER" => renderer }, "spec")
  end
end

desc "Compile, and run the specs on both renderers"
task spec: RENDERERS.map { "spec:#{_1}" }

desc "Run the specs with every call checked against sig/"
task "spec:typed" => "compile:checked" do
  Dir.mktmpdir do |folder|
    log = "#{folder}/mismatches"
    options = "-r#{File.expand_path("spec/type_checks.rb")}"
    rspec({ "DXRUBY_RENDERER" => "cpu", "RUBYOPT" => options, "TYPE_CHECK_LOG" => log }, *%w[--tag ~untyped spec])
    abort "These calls differ from sig/:\n#{File.readlines(log).uniq.join}" if File.exist?(log)
  end
end

desc "Run the Rust tests"
task :cargo_test do
  sh CargoBuild.environment, *%w[cargo test --release --locked --workspace], *CargoBuild.overflow_checks
end
