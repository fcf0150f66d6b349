# frozen_string_literal: true

# What the gem adds to DXRuby. `DXRuby` itself holds only the original's names.
module DXRubyRS
  VERSION = "0.1.0"
end
