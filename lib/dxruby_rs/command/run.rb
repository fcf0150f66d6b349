# frozen_string_literal: true

require "rbconfig"
require_relative "../command"
require_relative "../disk"
require_relative "../play"

module DXRubyRS
  module Command
    # What the command was asked for, and how that reaches the Ruby whose main script is the game.
    class Run
      VARIABLE = "DXRUBY_RUN"

      attr_reader :folder, :script, :options, :recording

      # In the game's Ruby. Marshal keeps file names that are not valid text.
      def self.received = Marshal.load(ENV.delete(VARIABLE).unpack1("m0")).tap(&:unpack) # rubocop:disable Security/MarshalLoad

      def initialize(script, arguments, options, folder = Dir.pwd)
        @folder = folder
        @script = script
        @arguments = arguments
        @options = options
      end

      # The game may change folder.
      def path(option) = options[option]&.then { Disk.absolute_path(_1, folder) }

      # The environment and the words that start the game, which then plays `recording`.
      def command_line(recording = nil)
        parcel = Run.new(script, @arguments, options, folder)
        parcel.pack(recording, mended_script)
        environment = { VARIABLE => [Marshal.dump(parcel)].pack("m0") }
        environment["DXRUBY_HEADLESS"] = "1" if options[:headless]
        [environment, RbConfig.ruby, *parcel.ruby_options, "--", script, *@arguments]
      end

      # Takes in the files that `pack` wrote, and removes them.
      def unpack
        @recording = Marshal.load(Disk.binread(@recording_file)) if @recording_file # rubocop:disable Security/MarshalLoad
        substitute_script if @script_file
      ensure
        Disk.delete(@recording_file) if @recording_file
      end

      protected

      # These are too large for the environment.
      def pack(recording, mended_script)
        @recording_file = temporary_file(Marshal.dump(recording)) if recording
        @script_file = temporary_file(mended_script) if mended_script
      end

      def ruby_options
        words = ["-I", LIBRARY, "-rdxruby_rs/command/launch"]
        words << "-EUTF-8" if Encoding.find("locale") == Encoding::US_ASCII
        words << "--parser=parse.y" if @script_file && RUBY_DESCRIPTION.include?("+PRISM")
        words
      end

      private

      def mended_script
        return unless options[:compat]

        require_relative "compat/mending"
        Compat::Mending.mended(RubySource.read(Disk.absolute_path(script, folder)))
      end

      def temporary_file(bytes)
        require "tempfile"
        file = Tempfile.create("dxruby", binmode: true)
        file.write(bytes)
        file.close
        file.path
      end

      # Ruby has no hook for its main script, and `eval` would lose DATA, `__dir__` and more. But parse.y opens the
      # script before it loads the libraries of -r, and reads it after them, so that File can be pointed elsewhere.
      def substitute_script
        opened = ObjectSpace.each_object(File).find { !_1.closed? && _1.path.b == script.b }
        opened.reopen(@script_file, File::RDONLY | File::BINARY | File::SHARE_DELETE)
        Disk.delete(@script_file)
      end
    end
  end
end
