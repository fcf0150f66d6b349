# frozen_string_literal: true

unless defined?($dxruby_no_include) && $dxruby_no_include # rubocop:disable Style/GlobalVars
  Object.include(DXRuby)

  # Since Ruby 3.2, `class Sprite` at the top level reopens only a constant that Object itself holds.
  DXRuby.constants.each do |name|
    value = DXRuby.const_get(name)
    Object.const_set(name, value) if value.is_a?(Module) && !Object.const_defined?(name, false)
  end
end
