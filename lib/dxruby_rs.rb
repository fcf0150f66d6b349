# frozen_string_literal: true

require_relative "dxruby_rs/version"
require_relative "dxruby_rs/strings"
require_relative "dxruby_rs/files"
require DXRubyRS.const_get(:Files)::EXTENSION
require_relative "dxruby_rs/constants"
require_relative "dxruby_rs/input_constants"
require_relative "dxruby_rs/font"
require_relative "dxruby_rs/frame"
require_relative "dxruby_rs/memory"
require_relative "dxruby_rs/window"
require_relative "dxruby_rs/input"
require_relative "dxruby_rs/aliases"
require_relative "dxruby_rs/top_level"

DXRubyRS.private_constant :Dev, :Playback, :Rooted
