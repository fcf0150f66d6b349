# frozen_string_literal: true

desc "Check formatting, lints and signatures"
task :lint do
  sh(*%w[cargo fmt --check])
  sh CargoBuild.environment, *%w[cargo clippy --release --locked --workspace --all-targets -- --deny warnings]
  sh "rubocop"
  ruby Gem.bin_path("rbs", "rbs"), *%w[-I sig validate --silent]
end
