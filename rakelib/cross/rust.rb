# frozen_string_literal: true

require "tmpdir"
require_relative "cache"
require_relative "mingw"

module Cross
  # A Rust with the standard library of other systems: rustup's where it can add them, or else one from conda-forge.
  module Rust
    extend Rake::FileUtilsExt

    WINDOWS = "x86_64-pc-windows-gnu"
    ARM = "aarch64-unknown-linux-gnu"
    MACOS = "aarch64-apple-darwin"
    # The oldest that the gem promises to build with.
    VERSION = Prerequisites::RUST
    BINDGEN = "BINDGEN_EXTRA_CLANG_ARGS"

    class << self
      # What cargo needs to build for `target`. `clang` has the arguments with which to read that system's headers.
      def environment(target, clang:, tools: nil)
        folders = [*(conda_bin(target) unless rustup_has?(target)), *tools, ENV.fetch("PATH")]
        own = CargoBuild.environment
        # libclang finds its own headers only for the system that it runs on.
        arguments = [*clang, "-idirafter", Dir["/usr/lib/llvm-*/lib/clang/*/include"].max].shelljoin
        own.merge("PATH" => folders.join(":"), BINDGEN => "#{own.fetch(BINDGEN)} #{arguments}")
      end

      # Apart from the checkout's own builds, since the compiler may be another.
      def target_dir = "#{CargoBuild.default_target_dir}/cross"

      private

      def rustup_has?(target) = system("rustup", "target", "add", target, out: File::NULL, err: File::NULL)

      def conda_bin(target)
        libraries = ["x86_64-unknown-linux-gnu", ARM, MACOS].map { "rust-std-#{_1}" }
        packages = ["rust", "rust-src", *libraries].map { "#{_1}=#{VERSION}" }
        toolchain = Cache.folder("rust-#{VERSION}") { Cache.install_conda(_1, "--no-deps", *packages) }
        add_windows_library(toolchain) if target == WINDOWS
        "#{toolchain}/bin"
      end

      # conda-forge has no standard library for MinGW, so it is compiled from source, once.
      def add_windows_library(toolchain)
        library = Cache.folder("rust-#{VERSION}-windows-std") do |folder|
          mkdir_p "#{folder}/lib"
          unstable = { "PATH" => "#{toolchain}/bin:#{MinGW.bin}:#{ENV.fetch("PATH")}", "RUSTC_BOOTSTRAP" => "1" }
          compile_std(unstable, "#{folder}/lib")
          %w[rsbegin rsend].each do |name|
            source = "#{toolchain}/lib/rustlib/src/rust/library/rtstartup/#{name}.rs"
            sh unstable, "rustc", "--target", WINDOWS, "--emit=obj", "-o", "#{folder}/lib/#{name}.o", source
          end
        end
        link = "#{toolchain}/lib/rustlib/#{WINDOWS}"
        File.symlink(library, link) unless File.symlink?(link)
      end

      # Cargo compiles it only for a crate, so an empty one is made. Link-time optimisation needs the bitcode.
      def compile_std(unstable, into)
        Dir.mktmpdir do |crate|
          sh unstable, *%w[cargo init --lib --vcs none --name empty], crate
          sh unstable.merge("RUSTFLAGS" => "-Cembed-bitcode=yes", "CARGO_TARGET_DIR" => "#{crate}/target"),
             *%W[cargo build --release -Zbuild-std=std,panic_unwind,test --target #{WINDOWS}], chdir: crate
          cp Dir["#{crate}/target/#{WINDOWS}/release/deps/*.{rlib,rmeta}"].grep_v(/libempty/), into, verbose: false
        end
      end
    end
  end
end
