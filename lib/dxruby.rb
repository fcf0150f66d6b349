# frozen_string_literal: true

require_relative "dxruby_rs"
