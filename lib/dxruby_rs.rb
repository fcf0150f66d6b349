# frozen_string_literal: true

require_relative "dxruby_rs/core"
require_relative "dxruby_rs/top_level"
