# frozen_string_literal: true

module DXRuby
  module Input
    # Text entry, with the system's input method if it is enabled.
    module IME
      ATTR_INPUT = 0
      ATTR_TARGET_CONVERTED = 1
      ATTR_CONVERTED = 2
      ATTR_TARGET_NOTCONVERTED = 3
      ATTR_INPUT_ERROR = 4

      CompInfo = Struct.new(:comp_str, :comp_attr, :cursor_pos, :can_list, :selection, :selection_total, :page_size,
                            :total)
    end
  end
end

# Written inside DXRubyRS to reach Frame.
module DXRubyRS
  class << DXRuby::Input
    def update
      Frame.read_input
      Frame.call_hooks(Frame.before_call)
      Frame.take_close_request
    end

    def clipboard = Clipboard.text

    def clipboard=(text)
      Clipboard.text = text
    end
  end

  class << DXRuby::Input::IME
    # The input method shows its candidates itself, so their list is always empty.
    def get_comp_info # rubocop:disable Naming/AccessorMethodName
      text, from, to = Frame.composition
      attributes = Array.new(text.size, from == to ? self::ATTR_INPUT : self::ATTR_CONVERTED)
      self::CompInfo.new(text, attributes.fill(self::ATTR_TARGET_CONVERTED, from...to), from, [])
    end
  end
end
