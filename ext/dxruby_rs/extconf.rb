# frozen_string_literal: true

require "rbconfig"
require "shellwords"
require_relative "prerequisites"

Prerequisites.check

build = [RbConfig.ruby, "-r", File.join(__dir__, "cargo_build.rb"), "-e", "CargoBuild.install(ARGV[0])"]

File.write("Makefile", <<~MAKEFILE)
  sitearchdir = #{RbConfig::CONFIG["sitearchdir"]}

  all clean:

  install:
  \t#{build.shelljoin.gsub("$", "$$")} "$(DESTDIR)$(sitearchdir)/dxruby_rs"
MAKEFILE
