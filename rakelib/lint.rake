# frozen_string_literal: true

require_relative "cross/rust"

desc "Check formatting, lints and signatures"
task :lint do
  sh(*%w[cargo fmt --check])
  sh CargoBuild.environment, *%w[cargo clippy --release --locked --workspace --all-targets -- --deny warnings]
  # Without `gpu` and the other optional parts.
  sh CargoBuild.environment, *%w[cargo clippy --release --locked -p dxruby_rs --no-default-features -- --deny warnings]
  sh "rubocop"
  ruby Gem.bin_path("rbs", "rbs"), *%w[-I sig validate --silent]
end

desc "Run clippy for Windows and macOS"
task "lint:cross" => %w[lint:windows lint:macos]

def clippy_for(target, variables)
  sh variables, *%W[cargo clippy --locked --workspace --all-targets --target #{target} --target-dir],
     Cross::Rust.target_dir, *%w[-- --deny warnings]
end

task("lint:windows" => "windows:setup") { clippy_for(Cross::Rust::WINDOWS, windows_ruby.cargo_environment) }

# Apple's headers are not to be had here. This system's Ruby stands in, whose C types have the same sizes, and C code
# is not compiled, since nothing is linked.
task "lint:macos" do
  variables = Cross::Rust.environment(Cross::Rust::MACOS, clang: ["--target=#{RbConfig::CONFIG["host"]}"])
  variables["RBCONFIG_target_os"] = "darwin"
  variables["CC_#{Cross::Rust::MACOS}"] = variables["AR_#{Cross::Rust::MACOS}"] = "true"
  clippy_for(Cross::Rust::MACOS, variables)
end
