# frozen_string_literal: true

require "tmpdir"
require_relative "cache"
require_relative "debian"

module Cross
  # A C compiler for Windows that links the Universal C Runtime, as RubyInstaller's does. Debian's links the older one.
  module MinGW
    extend Rake::FileUtilsExt

    HOST = "x86_64-w64-mingw32"
    YAML_VERSION = %w[MAJOR=0 MINOR=2 PATCH=5 STRING="0.2.5"].map { "-DYAML_VERSION_#{_1}" }.freeze

    class << self
      def bin = "#{toolchain}/bin"

      def tool(name) = "#{bin}/#{HOST}-#{name}"

      def headers = "#{toolchain}/#{HOST}/sysroot/usr/include"

      # A folder with static zlib and libyaml and their headers. Ruby needs both to install a gem.
      def libraries
        Cache.folder("mingw-libraries") do |folder|
          mkdir_p folder
          add_library("zlib", "#{folder}/libz.a", sources: "*.c", headers: "{zlib,zconf}.h")
          add_library("libyaml", "#{folder}/libyaml.a", *YAML_VERSION, sources: "src/*.c", headers: "include/yaml.h")
        end
      end

      private

      def toolchain = Cache.folder("mingw") { Cache.install_conda(_1, "gcc_impl_win-64=14") }

      def add_library(package, archive, *flags, sources:, headers:)
        Dir.mktmpdir do |source|
          Debian.unpack_source(package, release: "bookworm", into: source)
          sh tool("gcc"), "-c", "-O2", "-w", "-Iinclude", *flags, *Dir["#{source}/#{sources}"], chdir: source
          sh tool("ar"), "rcs", archive, *Dir["#{source}/*.o"]
          cp Dir["#{source}/#{headers}"], File.dirname(archive)
        end
      end
    end
  end
end
