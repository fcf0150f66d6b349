# frozen_string_literal: true

require "fileutils"
require "rbconfig"
require "shellwords"
require "tmpdir"
require_relative "prerequisites"

# Compiles the extension for the running Ruby. `rake compile` and `gem install` both come here.
module CargoBuild
  ROOT = File.expand_path("../..", __dir__)
  HOST = RbConfig::CONFIG["host_os"]
  PREREQUISITES = Prerequisites.new
  # These link system libraries that a server may lack, so the extension loads them only on first use.
  DEVICE_CRATES = Prerequisites::DEVICES.map(&:crate).freeze

  class << self
    # What any cargo command needs to build against this Ruby.
    def environment
      clang_arguments = [ENV.fetch("BINDGEN_EXTRA_CLANG_ARGS", nil), ["-idirafter", "#{__dir__}/include"].shelljoin]
      { "RUBY" => RbConfig.ruby, "BINDGEN_EXTRA_CLANG_ARGS" => clang_arguments.compact.join(" "),
        "LIBCLANG_PATH" => PREREQUISITES.windows_libclang }.compact
    end

    # Turns overflow checks on for our own crates alone, so their dependencies are the same build as without.
    def overflow_checks
      crates = Dir["#{ROOT}/ext/*/Cargo.toml"].map { File.basename(File.dirname(_1)) }
      crates.flat_map { ["--config", "profile.release.package.#{_1}.overflow-checks=true"] }
    end

    def compile(into:, **options)
      PREREQUISITES.check
      # Ruby's symbols are found when it loads the extension.
      flags = HOST.include?("darwin") ? { "RUSTFLAGS" => "-C link-arg=-Wl,-undefined,dynamic_lookup" } : {}
      without = PREREQUISITES.devices_left_out.map(&:crate)
      build(environment.merge(flags), into:, target: PREREQUISITES.rust_target, without:, **options)
      warn PREREQUISITES.notices
    end

    # Builds for any system. `target` is Rust's name for it, or nil for this one. `without` names device crates.
    def build(variables, into:, target:, without: [], target_dir: default_target_dir, profile: "release",
              checked: false)
      system(variables, "cargo", "build", "--profile", profile, "--locked", "--workspace",
             "--manifest-path", "#{ROOT}/Cargo.toml", "--target-dir", target_dir, *(["--target", target] if target),
             *without.flat_map { ["--exclude", _1] }, *(overflow_checks if checked), exception: true)
      FileUtils.mkdir_p(into)
      # Writing over a file would crash a program that has it loaded.
      FileUtils.rm_f(products(target || HOST).map { |_, name| File.join(into, name) })
      products(target || HOST, without:).each do |built, name|
        FileUtils.cp(File.join(target_dir, *target, profile, built), File.join(into, name))
      end
    end

    def default_target_dir = ENV.fetch("CARGO_TARGET_DIR", "#{ROOT}/target")

    # Cargo's name for each library, and the gem's. The extension is last.
    def products(system = HOST, without: [])
      library, extension = case system
                           when /mingw|mswin|windows/ then ["%s.dll", "so"]
                           when /darwin/ then %w[lib%s.dylib bundle]
                           else %w[lib%s.so so]
                           end
      devices = (DEVICE_CRATES - without).map { format(library, "dxruby_rs_#{_1}") }
      devices.zip(devices) << [format(library, "dxruby_rs"), "dxruby_rs.#{extension}"]
    end

    # Leaves no build files behind, unless the user has named a place for them.
    def install(into)
      Dir.mktmpdir("dxruby_rs") { compile(into:, target_dir: ENV.fetch("CARGO_TARGET_DIR", _1)) }
    end
  end
end
