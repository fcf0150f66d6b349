# frozen_string_literal: true

module DXRubyRS
  module Command
    module Watch
      # The errors that the game is waiting on, shown in the terminal and in the window.
      class FaultScreen
        CHARACTER_WIDTH = 7
        MOST_LINES = 20
        TERMINAL_STYLE = /\e\[[\d;]*m/

        def initialize(hint)
          @hint = hint
          @messages = {}
        end

        def empty? = @messages.empty?

        def add(cause, error)
          place = error.backtrace&.find { !_1.start_with?(LIBRARY) } unless error.is_a?(SyntaxError)
          lines = [place, "#{error.class}: #{error.message}", @hint&.advice(error)].compact
          @messages[cause] = lines.map { Strings.utf8(_1) }.join("\n").gsub(TERMINAL_STYLE, "")
          warn @messages[cause]
        end

        def clear = @messages.clear
        def remove(*causes) = causes.each { @messages.delete(_1) }

        def draw
          return if empty?

          columns = [(DXRuby::Window.width - 12) / CHARACTER_WIDTH, 20].max
          lines = @messages.values.join("\n").lines(chomp: true).flat_map { _1.scan(/.{1,#{columns}}/) }
          @overlay ||= Play::Overlay.new
          @overlay.show([*lines.first(MOST_LINES), "", "Save a fix, and the game goes on."], DXRuby::Window.width)
        end
      end
    end
  end
end
