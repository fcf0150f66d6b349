# frozen_string_literal: true

# Written inside DXRubyRS to reach Frame. Programs reopen Window, so it keeps no state or helpers of its own.
module DXRubyRS
  class << DXRuby::Window
    def loop(close_cancel = nil)
      raise LocalJumpError, "Window.loop needs a block" unless block_given?

      Frame.run(close_cancel) { yield self }
    end

    def create = Frame.open
    def close = Frame.close
    def sync = Frame.pace
    def before_call = Frame.before_call
    def after_call = Frame.after_call

    def update
      Frame.call_hooks(Frame.after_call)
      Frame.finish
    end
  end
end
