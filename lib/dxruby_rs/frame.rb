# frozen_string_literal: true

# The gem's own code.
module DXRubyRS
  # The order of a frame. Its single steps are native.
  module Frame
    @before_call = {}
    @after_call = {}
    @attachments = []

    class << self
      # The first two are the program's. Attachments belong to the `dxruby` command and to tests.
      attr_reader :before_call, :after_call, :attachments

      # Yields once a frame until the window closes.
      def run(close_cancel, &)
        open
        while start(close_cancel)
          around(0, &)
          break unless open?

          call_hooks(after_call)
          pace
          finish
        end
      end

      def read_input
        script = nil
        attachments.each { script = _1.script_input || script }
        sample_input(script)
        attachments.each(&:after_input)
      end

      def pace
        attachments.each(&:before_wait)
        wait if attachments.all?(&:paced?)
      end

      def finish
        attachments.each(&:before_show)
        show
        attachments.each(&:after_show)
        Advice.after_frame
        nil
      end

      # A hook may add or remove hooks.
      def call_hooks(hooks)
        hooks.values.each(&:call) unless hooks.empty? # rubocop:disable Style/HashEachMethods
      end

      private

      def around(index, &frame)
        index == attachments.size ? yield : attachments[index].around { around(index + 1, &frame) }
      end

      # False if the user has closed the window.
      def start(close_cancel)
        read_input
        closing = !close_cancel && take_close_request
        closing ? close : call_hooks(before_call)
        !closing
      end
    end
  end
  private_constant :Frame
end
