# frozen_string_literal: true

module Cross
  # A library for Windows must load on any RubyInstaller, whose DLL exports other C functions than ours may, and on a
  # machine without MinGW's own DLLs.
  module Imports
    RUBY_DLL = /ruby\d+\.dll\z/
    RUBY_API = /\A(rb|ruby)_/
    MINGW_DLL = /\A(lib|msvcrt)/i

    class << self
      def check(folder, objdump: "objdump")
        Dir["#{folder}/*.{so,dll}"].each do |library|
          strays = strays(IO.popen([objdump, "--private-headers", library], &:read))
          abort "#{library} imports what a user may not have: #{strays.join(", ")}" if strays.any?
        end
      end

      private

      # The unsafe imports in what objdump printed.
      def strays(listing)
        imports = listing.scan(/DLL Name: (\S+)\n.*\n((?:.+\n)+)/)
        return ["objdump listed no import"] if imports.empty?

        imports.flat_map do |dll, table|
          next dll if dll.match?(MINGW_DLL)

          functions = table.lines.map { _1.split.last }
          dll.match?(RUBY_DLL) ? functions.grep_v(RUBY_API).map { "#{_1} from #{dll}" } : []
        end
      end
    end
  end
end
