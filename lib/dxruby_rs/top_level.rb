# frozen_string_literal: true

# Written inside DXRubyRS to reach Aliases.
module DXRubyRS
  declined = defined?($dxruby_no_include) && $dxruby_no_include # rubocop:disable Style/GlobalVars
  Aliases.include_at_top_level(DXRuby) unless declined
end
