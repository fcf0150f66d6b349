# frozen_string_literal: true

module DXRubyRS
  # What `Input.clipboard` reads and writes: the system's, unless a run has put another in its place.
  module Clipboard
    class << self
      attr_accessor :stand_in

      def text = stand_in ? stand_in.text : System.clipboard

      def text=(text)
        raise TypeError, "clipboard must be a String, not #{text.class}" unless text.is_a?(String)

        text = Strings.utf8(text)
        stand_in ? stand_in.text = text : copy_to_system(text)
      end

      def copy_to_system(text)
        System.clipboard = text
        at_exit { System.release_clipboard } unless @has_copied
        @has_copied = true
      end
    end
  end
  private_constant :Clipboard
end
