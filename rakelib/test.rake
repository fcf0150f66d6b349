# frozen_string_literal: true

RENDERERS = %w[cpu gpu].freeze

def rspec(environment, *paths)
  sh environment, RbConfig.ruby, "-e", "require 'rspec/core'; RSpec::Core::Runner.invoke", *paths
end

RENDERERS.each do |renderer|
  desc "Run the specs on the #{renderer} renderer"
  task "spec:#{renderer}" => :compile do
    rspec({ "DXRUBY_RENDERER" => renderer }, "spec")
  end
end

desc "Compile, and run the specs on both renderers"
task spec: RENDERERS.map { "spec:#{_1}" }

desc "Run the Rust tests"
task :cargo_test do
  sh CargoBuild.environment, *%w[cargo test --release --locked --workspace]
end
