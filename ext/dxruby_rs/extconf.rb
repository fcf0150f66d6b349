# frozen_string_literal: true

require "rbconfig"
require "shellwords"
require_relative "prerequisites"

prerequisites = Prerequisites.new
prerequisites.check

# RubyGems and Bundler hide the output of a build that succeeds, so this goes straight to the terminal.
begin
  prerequisites.notices.each { |notice| File.write("/dev/tty", "#{notice}\n", mode: File::WRONLY) }
rescue SystemCallError
  # There is none. The build's log and `dxruby doctor` say it too.
end

build = [RbConfig.ruby, "-r", File.join(__dir__, "cargo_build.rb"), "-e", "CargoBuild.install(ARGV[0])"]

File.binwrite("Makefile", <<~MAKEFILE)
  sitearchdir = #{RbConfig::CONFIG["sitearchdir"]}

  all clean:

  install:
  \t#{build.shelljoin.gsub("$", "$$")} "$(DESTDIR)$(sitearchdir)/dxruby_rs"
MAKEFILE
