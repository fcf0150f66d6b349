# frozen_string_literal: true

# The original's API. The extension defines the constants whose values it acts on.
module DXRuby
  # The API level. The gem's own version is DXRubyRS::VERSION.
  VERSION = "1.4.7"

  # As in the original, a program may change these Arrays.
  # rubocop:disable Style/MutableConstant
  C_BLACK = [255, 0, 0, 0]
  C_RED = [255, 255, 0, 0]
  C_GREEN = [255, 0, 255, 0]
  C_BLUE = [255, 0, 0, 255]
  C_YELLOW = [255, 255, 255, 0]
  C_CYAN = [255, 0, 255, 255]
  C_MAGENTA = [255, 255, 0, 255]
  C_WHITE = [255, 255, 255, 255]
  C_DEFAULT = [0, 0, 0, 0]
  # rubocop:enable Style/MutableConstant

  TYPE_MIDI = 0
  TYPE_WAV = 1
end
