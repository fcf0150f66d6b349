# frozen_string_literal: true

require_relative "cross/arm_ruby"
require_relative "cross/stage"

# Between them these run every SIMD kernel.
ARM_SPECS = %w[conformance colour draw_many hlsl image image_filters render_target shapes text].freeze

task("arm:setup") { sh "bin/setup", "arm" }

task "arm:cargo_test" => "arm:setup" do
  sh Cross::ArmRuby.cargo_environment, *%w[cargo test --release --locked --workspace], *CargoBuild.overflow_checks,
     "--target", Cross::Rust::ARM, "--target-dir", Cross::Rust.target_dir
end

desc "Build for aarch64 Linux, and run the Rust tests and the conformance examples under qemu-user"
task "arm:spec" => "arm:cargo_test" do
  stage = Cross::Stage.copy_checkout("arm")
  CargoBuild.build(Cross::ArmRuby.cargo_environment, into: "#{stage}/lib/dxruby_rs", checked: true,
                                                     target: Cross::Rust::ARM, target_dir: Cross::Rust.target_dir)
  files = ARM_SPECS.map { "spec/#{_1}_spec.rb" }
  variables = { "DXRUBY_RENDERER" => "cpu", "RUBYLIB" => test_library_paths.join(":") }
  rspec(variables, "--tag", "~unemulated", *files, ruby: [Cross::ArmRuby.program], chdir: stage)
end
