# frozen_string_literal: true

desc "Check formatting, lints and signatures"
task :lint do
  sh(*%w[cargo fmt --check])
  sh CargoBuild.environment, *%w[cargo clippy --release --locked --workspace --all-targets -- --deny warnings]
  # Without `gpu` and the other optional parts.
  sh CargoBuild.environment, *%w[cargo clippy --release --locked -p dxruby_rs --no-default-features -- --deny warnings]
  sh "rubocop"
  ruby Gem.bin_path("rbs", "rbs"), *%w[-I sig validate --silent]
end

desc "Run clippy for Windows and macOS; it needs Rust's standard library for both"
task "lint:cross" do
  %w[x86_64-pc-windows-msvc aarch64-apple-darwin].each do |target|
    # The binding needs that system's Ruby headers.
    sh(*%W[cargo clippy --locked --workspace --exclude dxruby_rs --target #{target} -- --deny warnings])
  end
end
