# frozen_string_literal: true

# run.rb [PATTERN] times the frames and operations whose names match.
require "dxruby_rs"
require_relative "table"
require_relative "operations"
require_relative "frames"
require_relative "pacing"

filter = Regexp.new(ARGV.fetch(0, ""))
puts RUBY_DESCRIPTION
Frames.report(filter)
Operations.report(filter)
Pacing.report(filter)
Pacing.report_steadiness(filter)
