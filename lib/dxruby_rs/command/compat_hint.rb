# frozen_string_literal: true

require_relative "../windows_path"
require_relative "compat/glob"
require_relative "script_loading"

module DXRubyRS
  module Command
    # Tells from a game's fatal error whether --compat would have mended it. It changes nothing while the game runs.
    class CompatHint
      NOT_SHIFT_JIS = /invalid byte sequence in UTF-8|Invalid byte sequence|invalid.* UTF-8|"\\x\h\h".* (from|on) UTF-8/
      # A question about files gives no error of its own: the game fails later, on nil or on a class that is missing.
      FILE_QUESTION = /\b(?:Dir\s*\[|Dir\.(?:glob|exists?\?)|File(?:Test)?\.(?:exists?|file|directory)\?)(.*)/n
      LITERAL = /"([^"#]+)"|'([^']+)'/n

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
        cause ||= unanswered_question
        "dxruby: #{cause}. Run the game with --compat, which mends that." if cause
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

      def unanswered_question
        own_scripts = @scripts.select { ScriptLoading.games_own?(_1) && Disk.file?(_1) }
        name = own_scripts.lazy.filter_map { misspelt_question_in(_1) }.first
        "only Windows finds #{Strings.utf8(name)} by that spelling" if name
      end

      def misspelt_question_in(script)
        questions = Disk.binread(script).scan(FILE_QUESTION).join("\n")
        names = questions.scan(LITERAL).flatten.compact.map { Strings.file_name(_1.gsub("\\\\", "\\")) }
        names.find do |name|
          pattern = name.sub(%r{\A/}, "")
          [".", Disk.dirname(script)].any? { matches_more_on_windows?(pattern, _1) }
        end
      end

      def matches_more_on_windows?(pattern, base)
        Compat::Glob.new(0, base).find(pattern).size > Disk.glob(pattern, base:).size
      end
    end
  end
end
