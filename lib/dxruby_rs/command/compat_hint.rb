# frozen_string_literal: true

require_relative "../windows_path"
require_relative "script_loading"
require_relative "silent_habits"

module DXRubyRS
  module Command
    # Tells from a game's fatal error whether --compat would have mended it. It changes nothing while the game runs.
    class CompatHint
      NOT_SHIFT_JIS = /invalid byte sequence in UTF-8|Invalid byte sequence|invalid.* UTF-8|"\\x\h\h".* (from|on) UTF-8/

      def initialize(script)
        @scripts = [Disk.absolute_path(script)]
        ScriptLoading.listen { @scripts << _1 }
        # By the time that the error is fatal, a `Dir.chdir` block has been left.
        TracePoint.trace(:raise) { @folder_of_error = current_folder if _1.raised_exception.is_a?(Errno::ENOENT) }
      end

      # A line for the user, or nil.
      def advice(error)
        return unless failure?(error)

        cause = Enumerator.produce(error, &:cause).take_while(&:itself).filter_map { habit_behind(_1) }.first
        cause ||= @scripts.lazy.filter_map { SilentHabits.new(_1).first if ScriptLoading.games_own?(_1) }.first
        "dxruby: #{cause}. If the game was written for Windows, run it with --compat." if cause
      end

      private

      def current_folder
        Dir.pwd
      rescue SystemCallError
        nil
      end

      def failure?(error)
        error.is_a?(SystemExit) ? !error.success? : error.is_a?(StandardError) || error.is_a?(ScriptError)
      end

      def habit_behind(error)
        message = Strings.utf8(error.message)
        return misspelt_path(error.message) if error.is_a?(Errno::ENOENT)

        case message
        when /tried to create Proc object without a block/ then "`proc` needs a block since Ruby 3.0"
        when /\ARuby is not a class/ then "Ruby 4.0 has a module of its own that is called Ruby"
        when NOT_SHIFT_JIS then "some text is not UTF-8, and may come from a file in Shift_JIS"
        when /\\r(\\n)?"/ then "some text ends in CR, and may come from a file with Windows' line ends"
        end
      end

      # The message ends in " - path", or in " - (from, to)".
      def misspelt_path(message)
        named = message.b.partition(" - ").last
        paths = [named, *named.match(/\A\((.*), (.*)\)\z/n)&.captures].map { _1.force_encoding(message.encoding) }
        path = paths.find { !_1.empty? && found_on_windows?(_1) }
        "only Windows finds #{Strings.utf8(path)} by that spelling" if path
      end

      # A file that is to be written needs only its folder.
      def found_on_windows?(path)
        whole = Disk.absolute_path(Strings.file_name(path), @folder_of_error)
        found = WindowsPath.resolve(whole)
        return path.b != Strings.file_name(path).b || !Disk.exist?(whole) if Disk.exist?(found)

        !Disk.exist?(Disk.dirname(whole)) && Disk.exist?(Disk.dirname(found))
      end
    end
  end
end
