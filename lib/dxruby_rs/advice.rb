# frozen_string_literal: true

module DXRubyRS
  # Warns of beginners' mistakes, once for each line. The extension notices them, and `Messages` has the words.
  module Advice
    autoload :Messages, File.join(__dir__, "advice_messages")

    OWN_CODE = File.join(File.dirname(__dir__), "").b
    # A small Float may be the start of a fade, so its warning waits this many frames for a larger one.
    PATIENCE = 120

    @given = {}
    @doubts = []
    @doubts_due = @no_loop = nil

    class << self
      def after_frame
        voice_doubts if @doubts_due && Frame.count >= @doubts_due
      end

      private

      # The extension calls this. The result tells it whether the innermost line was the program's.
      def give(mistake, details)
        frames = caller_locations
        frame = frames.find { !own?(_1) } || frames.last
        place = "#{Strings.utf8(frame.path)}:#{frame.lineno}"
        message = Messages.public_send(mistake, *details) unless @given.key?([place, mistake])
        @given[[place, mistake]] = true
        deliver(mistake, "#{place}: warning: #{message}") if message
        frame.equal?(frames.first)
      end

      def own?(frame) = frame.path.nil? || (frame.absolute_path || frame.path).b.start_with?(OWN_CODE, "<internal:")

      def deliver(mistake, warning)
        case mistake
        when :no_loop then @no_loop = warning
        when :fraction, :fractional_color
          @doubts << warning
          @doubts_due ||= Frame.count + PATIENCE
        else warn warning
        end
      end

      def voice_doubts
        warn @doubts unless floats_reach_255?
        @doubts.clear
        @doubts_due = nil
      end

      # A program that has failed may never have got as far as its loop.
      def finish(ending)
        voice_doubts
        has_failed = ending && !ending.is_a?(SystemExit) && !ending.is_a?(Interrupt)
        warn @no_loop if @no_loop && !has_failed && Frame.count.zero? && draws_stranded?
      end
    end

    process = Process.pid
    at_exit { finish($!) if Process.pid == process } # rubocop:disable Style/SpecialGlobalVars
  end
  private_constant :Advice
end
