# frozen_string_literal: true

require_relative "../kernel_functions"
require_relative "compat/listings"
require_relative "compat/mending"
require_relative "compat/paths"
require_relative "compat/text_mode"
require_relative "script_loading"

module DXRubyRS
  module Command
    # `--compat`: what Ruby 2 on Japanese Windows did where today's Ruby does something else.
    module Compat
      def self.install(script)
        # Ruby 4.0 took this name, which games give to a jewel.
        Object.send(:remove_const, :Ruby) if Object.const_defined?(:Ruby)
        ScriptLoading.mender = Mending.method(:mended)
        # Each comes before the earlier ones, so the others are given paths that are resolved already.
        TextMode.install(script)
        Listings.install
        Paths.install
      end
    end
  end
end
