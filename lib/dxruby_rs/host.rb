# frozen_string_literal: true

module DXRubyRS
  # The kind of system that Ruby runs on.
  module Host
    # Any other Unix counts as Linux.
    def self.kind
      case RUBY_PLATFORM
      when /mingw|mswin/ then :windows
      when /darwin/ then :macos
      else :linux
      end
    end

    def self.windows? = kind == :windows
  end
  private_constant :Host
end
