# frozen_string_literal: true

require_relative "version"

module DXRubyRS
  # The `dxruby` command. It checks the options, and then becomes a Ruby whose main script is the game.
  module Command
    LIBRARY = File.expand_path("..", __dir__)

    USAGE = <<~TEXT
      Usage: dxruby [run] [options] GAME.rb [options] [-- arguments for the game]
             dxruby doctor      shows the renderer, display, sound and fonts, and how to mend them
             dxruby new NAME    makes a small game with a spec

      Runs a game. A require in the wrong letter case finds its file, and Fixnum and its like exist.

      Options:
    TEXT
    OPTIONS = [
      ["-C", "--chdir DIR", "Run in DIR; GAME.rb and the other files are then relative to it"],
      ["--compat", "For old Windows games: paths in any case, CR LF text, Shift_JIS data, bare proc"],
      ["--headless", "Open no window, and play no sound"],
      ["--frames N", /\A[1-9]\d*\z/, "Stop after N frames; with --headless time is virtual and nothing sleeps"],
      ["--screenshot FILE", "Save the last frame as a PNG, JPEG or BMP"],
      ["--gif FILE", "Save the run as an animated GIF"],
      ["--record FILE", "Store the random seed, and each frame's input and clock"],
      ["--replay FILE", "Play a recording, and say at which frame the picture first differs"],
      ["--watch", "Take in edits: in place, or by a restart that fast-forwards to where you were"],
      ["--stats", "Show frame times, draw calls and memory"]
    ].freeze

    class << self
      # The game's Ruby loads this file too, and must not get these libraries unasked.
      def start(arguments)
        require "optparse"
        require_relative "command/outputs"
        require_relative "command/run"
        require_relative "command/supervisor"
        require_relative "host"
        dispatch(arguments)
      rescue OptionParser::ParseError, Play::Failure, SystemCallError => e
        refuse e.message.lines.first.chomp.sub(/ @ \w+/, "")
      end

      def refuse(cause) = abort("dxruby: #{cause}")

      def headless? = Settings.headless?

      private

      def dispatch(arguments)
        case arguments
        in ["doctor"] then require_relative("command/doctor").then { Doctor.report }
        in ["new", /\A[^-]/ => name] then require_relative("command/new_game").then { NewGame.make(name) }
        in [] | ["help" | "doctor" | "new", *] then puts parser
        in ["run", *rest] then run(rest)
        else run(arguments)
        end
      end

      def parser
        OptionParser.new(USAGE, 22, "  ") do |parser|
          parser.version = VERSION
          OPTIONS.each { parser.on(*_1) }
        end
      end

      def run(arguments)
        script, *rest = parser.parse(arguments, into: options = {})
        Dir.chdir(options[:chdir]) if options[:chdir]
        refuse "name the game to run; see dxruby --help" unless script
        refuse "there is no script #{script}" unless File.file?(script)
        refuse "--record and --replay cannot be used together" if options[:record] && options[:replay]
        Outputs.new(options).check(script)
        # The game's clock is chosen before the game loads the extension, which reads DXRUBY_HEADLESS.
        require_relative "core"
        options[:headless] ||= headless?
        recording = Play::RecordingFile.read(options[:replay]) if options[:replay]
        launch(Run.new(script, rest, options), recording)
      end

      def launch(run, recording)
        exec(*run.command_line(recording)) unless run.options[:watch] && Host.windows?

        Supervisor.run do |request|
          run.options[:restart_request] = request
          run.command_line(recording)
        end
      end
    end
  end
end
