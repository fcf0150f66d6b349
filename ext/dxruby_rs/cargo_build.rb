# frozen_string_literal: true

require "fileutils"
require "rbconfig"
require "shellwords"
require_relative "prerequisites"

# Compiles the extension for the running Ruby. `rake compile` and `gem install` both come here.
module CargoBuild
  ROOT = File.expand_path("../..", __dir__)
  HOST = RbConfig::CONFIG["host_os"]
  # RubyInstaller's Ruby is built with MinGW, while Rust on Windows takes MSVC unless told.
  TARGET = ("x86_64-pc-windows-gnu" if HOST.include?("mingw"))
  # These link system libraries that a server may lack, so the extension loads them only on first use.
  DEVICE_CRATES = %w[pads speaker].freeze

  class << self
    # What any cargo command needs to build against this Ruby.
    def environment
      clang_arguments = [ENV.fetch("BINDGEN_EXTRA_CLANG_ARGS", nil), ["-idirafter", "#{__dir__}/include"].shelljoin]
      { "RUBY" => RbConfig.ruby, "BINDGEN_EXTRA_CLANG_ARGS" => clang_arguments.compact.join(" ") }
    end

    # Turns overflow checks on for our own crates alone, so their dependencies are the same build as without.
    def overflow_checks
      crates = Dir["#{ROOT}/ext/*/Cargo.toml"].map { File.basename(File.dirname(_1)) }
      crates.flat_map { ["--config", "profile.release.package.#{_1}.overflow-checks=true"] }
    end

    def compile(into:, **options)
      Prerequisites.check
      # Ruby's symbols are found when it loads the extension.
      flags = HOST.include?("darwin") ? { "RUSTFLAGS" => "-C link-arg=-Wl,-undefined,dynamic_lookup" } : {}
      build(environment.merge(flags), into:, target: TARGET, **options)
    end

    # Builds for any system. `target` is Rust's name for it, or nil for this one.
    def build(variables, into:, target:, target_dir: default_target_dir, profile: "release", checked: false)
      system(variables, "cargo", "build", "--profile", profile, "--locked", "--workspace",
             "--manifest-path", "#{ROOT}/Cargo.toml", "--target-dir", target_dir, *(["--target", target] if target),
             *(overflow_checks if checked), exception: true)
      FileUtils.mkdir_p(into)
      products(target || HOST).each do |built, name|
        # Writing over the file would crash a program that has it loaded.
        FileUtils.rm_f(File.join(into, name))
        FileUtils.cp(File.join(target_dir, *target, profile, built), File.join(into, name))
      end
    end

    def default_target_dir = ENV.fetch("CARGO_TARGET_DIR", "#{ROOT}/target")

    # Cargo's name for each library, and the gem's. The extension is last.
    def products(system = HOST)
      library, extension = case system
                           when /mingw|mswin|windows/ then %w[%s.dll so]
                           when /darwin/ then %w[lib%s.dylib bundle]
                           else %w[lib%s.so so]
                           end
      devices = DEVICE_CRATES.map { format(library, "dxruby_rs_#{_1}") }
      devices.zip(devices) << [format(library, "dxruby_rs"), "dxruby_rs.#{extension}"]
    end

    # Leaves no build files behind, unless the user has named a place for them.
    def install(into)
      require "tmpdir"
      Dir.mktmpdir("dxruby_rs") { compile(into:, target_dir: ENV.fetch("CARGO_TARGET_DIR", _1)) }
    end
  end
end
