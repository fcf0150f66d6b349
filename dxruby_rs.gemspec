# frozen_string_literal: true

require_relative "lib/dxruby_rs/version"

Gem::Specification.new do |spec|
  spec.name = "dxruby_rs"
  spec.version = DXRubyRS::VERSION
  spec.authors = ["The dxruby_rs maintainers"]
  spec.summary = "A fast 2D drawing and game library that runs DXRuby programs unchanged, on any system"
  spec.license = "MIT"
  spec.required_ruby_version = ">= 3.1"
  spec.metadata["rubygems_mfa_required"] = "true"

  spec.files = Dir.glob(%w[Cargo.{toml,lock} *.md LICENSE docs/*.md ext/**/*.{rs,toml,wgsl,rb,h} fonts/* lib/**/*.rb
                           sig/**/*.rbs], base: __dir__)
  spec.bindir = "exe"
  spec.executables = ["dxruby"]
  spec.extensions = ["ext/dxruby_rs/extconf.rb"]
end
