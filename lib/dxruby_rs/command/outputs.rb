# frozen_string_literal: true

require_relative "../disk"
require_relative "../folder_index"
require_relative "../host"
require_relative "../play"
require_relative "../strings"

module DXRubyRS
  module Command
    # The files that a run will write, and what they must not replace.
    class Outputs
      SCRIPT_NAME = /\.rbw?\z/in

      def initialize(options)
        named = %i[screenshot gif record].to_h { ["--#{_1}", options[_1]] }
        mix = ENV.fetch("DXRUBY_AUDIO", "")
        named["DXRUBY_AUDIO"] = mix unless mix.empty?
        @paths = named.compact
        @folder = Dir.pwd
        @replay = options[:replay]
      end

      # Before the run, so that none is wasted.
      def check(script)
        taken = { "the game itself" => script, "the recording being played" => @replay }.compact
        @paths.each do |option, path|
          check_place(path)
          owner, = taken.find { |_, other| same_file?(path, other) }
          refuse path, "it is #{owner}" if owner
          refuse path, "it is a Ruby script" if script?(path)
          taken["also the file for #{option}"] = path
        end
      end

      # A script can have any name, so each is checked again as the game loads it.
      def check_loaded(script)
        path = @paths.values.find { File.identical?(Disk.absolute_path(_1, @folder), script) }
        refuse path, "it is a script that the game loads" if path
      end

      private

      def refuse(path, cause) = raise(Play::Failure, "cannot write #{path}: #{cause}")

      def check_place(path)
        refuse path, "it is a folder" if File.directory?(path) || path.empty? || path.end_with?("/")
        refuse path, "it is read-only" if File.exist?(path) && !File.writable?(path)
        check_folder(path) if File.file?(path) || !File.exist?(path)
      end

      def check_folder(path)
        folder = File.dirname(path)
        refuse path, "its folder is missing or read-only" unless File.directory?(folder) && File.writable?(folder)
      end

      # Neither need exist yet, and either may be a link. A device such as /dev/null takes any number of outputs.
      def same_file?(path, other)
        File.exist?(path) ? File.file?(path) && File.identical?(path, other) : real_name(path) == real_name(other)
      end

      # Windows and macOS take names that differ only in case for one.
      def real_name(path)
        name = File.realdirpath(path)
        Host.kind == :linux ? name.b : FolderIndex.folded(Strings.file_name(name)).b
      end

      def script?(path)
        File.file?(path) && ([path.b, real_name(path)].any?(SCRIPT_NAME) || File.binread(path, 2) == "#!")
      end
    end
  end
end
