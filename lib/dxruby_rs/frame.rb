# frozen_string_literal: true

# The gem's own code.
module DXRubyRS
  # The order of a frame. Its single steps are native.
  module Frame
    @before_call = {}
    @after_call = {}

    class << self
      attr_reader :before_call, :after_call

      # Yields once a frame until the window closes.
      def run(close_cancel)
        open
        while start(close_cancel)
          yield
          break unless open?

          call_hooks(after_call)
          wait
          show
        end
      end

      # A hook may add or remove hooks.
      def call_hooks(hooks)
        hooks.values.each(&:call) unless hooks.empty? # rubocop:disable Style/HashEachMethods
      end

      private

      # False if the user has closed the window.
      def start(close_cancel)
        sample_input
        closing = !close_cancel && take_close_request
        closing ? close : call_hooks(before_call)
        !closing
      end
    end
  end
  private_constant :Frame
end
