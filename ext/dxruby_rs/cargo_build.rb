# frozen_string_literal: true

require "fileutils"
require "rbconfig"
require "shellwords"

# Compiles the extension for the running Ruby. `rake compile` and `gem install` both come here.
module CargoBuild
  ROOT = File.expand_path("../..", __dir__)
  HOST = RbConfig::CONFIG["host_os"]
  LIBRARY = case HOST
            when /mingw|mswin/ then "dxruby_rs.dll"
            when /darwin/ then "libdxruby_rs.dylib"
            else "libdxruby_rs.so"
            end

  class << self
    # What any cargo command needs to build against this Ruby.
    def environment
      clang_arguments = [ENV.fetch("BINDGEN_EXTRA_CLANG_ARGS", nil), ["-idirafter", "#{__dir__}/include"].shelljoin]
      { "RUBY" => RbConfig.ruby, "BINDGEN_EXTRA_CLANG_ARGS" => clang_arguments.compact.join(" ") }
    end

    def compile(into:, target_dir: ENV.fetch("CARGO_TARGET_DIR", "#{ROOT}/target"))
      # Ruby's symbols are found when it loads the extension.
      link = HOST.include?("darwin") ? %w[-- -C link-arg=-Wl,-undefined,dynamic_lookup] : []
      system(environment, "cargo", "rustc", "--release", "--locked", "--package", "dxruby_rs",
             "--manifest-path", "#{ROOT}/Cargo.toml", "--target-dir", target_dir, *link, exception: true)
      extension = File.join(into, "dxruby_rs.#{RbConfig::CONFIG["DLEXT"]}")
      FileUtils.mkdir_p(into)
      # Writing over the file would crash a program that has it loaded.
      FileUtils.rm_f(extension)
      FileUtils.cp(File.join(target_dir, "release", LIBRARY), extension)
    end

    # Leaves no build files behind, unless the user has named a place for them.
    def install(into)
      require "tmpdir"
      Dir.mktmpdir("dxruby_rs") { compile(into:, target_dir: ENV.fetch("CARGO_TARGET_DIR", _1)) }
    end
  end
end
