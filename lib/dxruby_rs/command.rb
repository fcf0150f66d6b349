# frozen_string_literal: true

require "optparse"
require "rbconfig"
require_relative "version"

module DXRubyRS
  # The `dxruby` command. It checks the options, and then becomes a Ruby whose main script is the game.
  module Command
    LIBRARY = File.expand_path("..", __dir__)
    # Carries the options to that Ruby.
    SETTINGS = "DXRUBY_RUN"

    USAGE = <<~TEXT
      Usage: dxruby [run] [options] GAME.rb [options] [-- arguments for the game]
             dxruby doctor      shows the renderer, display, sound and fonts, and how to mend them
             dxruby new NAME    makes a small game with a spec

      Runs a game as Windows would: file names match in any letter case, and Fixnum and its like exist.

      Options:
    TEXT
    OPTIONS = [
      ["-C", "--chdir DIR", "Run in DIR; GAME.rb and the other files are then relative to it"],
      ["--headless", "Open no window, and play no sound"],
      ["--frames N", /\A[1-9]\d*\z/, "Stop after N frames; with --headless time is virtual and nothing sleeps"],
      ["--screenshot FILE", "Save the last frame as a PNG, JPEG or BMP"],
      ["--gif FILE", "Save the run as an animated GIF"],
      ["--record FILE", "Store the random seed, and each frame's input and clock"],
      ["--replay FILE", "Play a recording, and say at which frame the picture first differs"],
      ["--watch", "Reload edited code and images; with --replay, restart and fast-forward"],
      ["--stats", "Show frame times, draw calls and memory"]
    ].freeze

    class << self
      def start(arguments)
        case arguments
        in ["doctor"] then require_relative("command/doctor").then { Doctor.report }
        in ["new", /\A[^-]/ => name] then require_relative("command/new_game").then { NewGame.make(name) }
        in [] | ["help" | "doctor" | "new", *] then puts parser
        in ["run", *rest] then run(rest)
        else run(arguments)
        end
      rescue OptionParser::ParseError, SystemCallError => e
        refuse e.message.lines.first.chomp.sub(/ @ \w+/, "")
      end

      def refuse(cause) = abort("dxruby: #{cause}")

      def headless? = Settings.headless?

      # The environment and words that run `script`. Marshal keeps file names that are not valid text.
      def ruby_for(script, arguments, options)
        settings = [Marshal.dump([Dir.pwd, script, arguments, options])].pack("m0")
        environment = { SETTINGS => settings }.merge(options[:headless] ? { "DXRUBY_HEADLESS" => "1" } : {})
        encoding = Encoding.default_external == Encoding::US_ASCII ? ["-EUTF-8"] : []
        [environment, RbConfig.ruby, *encoding, "-I", LIBRARY, "-rdxruby_rs/command/launch", "--", script, *arguments]
      end

      private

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
        check(options, script)
        exec(*ruby_for(script, rest, options))
      end

      # Before the run, so that none is wasted.
      def check(options, script)
        refuse "--record and --replay cannot be used together" if options[:record] && options[:replay]
        options.values_at(:screenshot, :gif, :record).compact.each do |path|
          refuse "cannot write #{path}: its folder is missing or read-only" unless File.writable?(File.dirname(path))
          refuse "cannot write #{path}: it is a folder" if File.directory?(path)
          refuse "cannot write #{path}: it is the game itself" if File.identical?(path, script)
        end
      end
    end
  end
end
