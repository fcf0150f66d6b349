# frozen_string_literal: true

require_relative "ext/dxruby_rs/cargo_build"

desc "Run every check and test"
task default: %i[lint cargo_test spec stress smoke:source]
