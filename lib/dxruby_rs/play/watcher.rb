# frozen_string_literal: true

module DXRubyRS
  module Play
    # Takes edits into the running game, and holds it still while one of them is at fault.
    class Watcher < Attachment
      MICROSECONDS_BETWEEN_LOOKS = 150_000
      CHARACTER_WIDTH = 7

      # With `restart`, any edit that compiles calls that instead.
      def initialize(script, restart: nil)
        super()
        @script = script
        @restart = restart
        @folders = [File.dirname(File.realpath(script)), Dir.pwd].map { File.join(_1, "") }
        @stamps = {}
        @faults = {}
        @next_look = 0
        @overlay = Overlay.new
        @images = ImageReloader.new { |path| @stamps[path] ||= stamp(path) }
        @sources = {}
        follow_sources
      end

      def after_input
        return if GameTime.real_microseconds < @next_look

        @next_look = GameTime.real_microseconds + MICROSECONDS_BETWEEN_LOOKS
        follow_sources
        @stamps.keys.select { edited?(_1) }.each { reload(_1) }
      end

      def around(&) = (guarded(:frame, &) if @faults.empty?)

      def before_show
        return if @faults.empty?

        columns = [(DXRuby::Window.width - 12) / CHARACTER_WIDTH, 20].max
        lines = @faults.values.join("\n").lines(chomp: true).flat_map { _1.scan(/.{1,#{columns}}/) }
        @overlay.show([*lines.first(20), "", "Save a fix, and the game goes on."], DXRuby::Window.width)
      end

      private

      def follow_sources
        own = $LOADED_FEATURES.select { _1.start_with?(*@folders) && _1.end_with?(".rb") }
        own.reject! { _1.start_with?(Command::LIBRARY) }
        ([@script, *own] - @sources.keys).each do |path|
          @sources[path] = RubyReloader.new(path) if (@stamps[path] = stamp(path))
        end
      end

      # Nil in the moment in which an editor has moved the file away or emptied it.
      def stamp(path)
        File.stat(path).then { [_1.mtime, _1.size] unless _1.zero? }
      rescue SystemCallError
        nil
      end

      def edited?(path)
        now = stamp(path)
        now && now != @stamps[path] && (@stamps[path] = now)
      end

      def reload(path)
        @faults.delete(:frame)
        @faults.delete(path)
        guarded(path) do
          RubyVM::InstructionSequence.compile_file(path) if @sources.key?(path)
          next @restart.call if @restart

          @sources.key?(path) ? @sources[path].reload : @images.reload(path)
        end
      end

      def guarded(cause)
        yield
      rescue StandardError, ScriptError, SystemStackError => e
        place = e.backtrace.find { !_1.start_with?(Command::LIBRARY) } unless e.is_a?(SyntaxError)
        @faults[cause] = Strings.utf8([place, "#{e.class}: #{e.message}"].compact.join("\n")).gsub(/\e\[[\d;]*m/, "")
        warn @faults[cause]
      end
    end
  end
end
