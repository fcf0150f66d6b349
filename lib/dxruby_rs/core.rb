# frozen_string_literal: true

# Everything but the top-level names, which a program may decline before it requires the gem.
require_relative "version"
require_relative "strings"
require_relative "files"
require DXRubyRS.const_get(:Files)::EXTENSION
require_relative "advice"
require_relative "constants"
require_relative "font"
require_relative "frame"
require_relative "inspection"
require_relative "memory"
require_relative "sprite_watch"
require_relative "window"
require_relative "clipboard"
require_relative "input"
require_relative "save_dir"
require_relative "aliases"

DXRubyRS.private_constant :Dev, :HitRange, :Parcel, :Playback, :Rooted, :SelfTest, :Settings, :System

# Under the `dxruby` command, its options take effect here.
DXRubyRS::Command::Launch.current.attach if defined?(DXRubyRS::Command::Launch)
