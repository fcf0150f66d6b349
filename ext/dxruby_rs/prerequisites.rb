# frozen_string_literal: true

require "rbconfig"

# Stops a build at once if it would fail minutes later, with the command that mends it.
module Prerequisites
  RUST = Gem::Version.new(File.read("#{__dir__}/../../Cargo.toml")[/^rust-version = "(.*)"/, 1])
  LIBCLANG = "/usr/{,local/}{lib,lib64,lib/*,lib/llvm*/lib}/libclang{,-[0-9]*}.so*"

  class << self
    def check
      fixes = [rust, *(linux if RUBY_PLATFORM.include?("linux"))].compact
      abort "dxruby_rs cannot be compiled yet.\n#{fixes.join("\n")}" if fixes.any?
    end

    private

    def rust
      version = Gem::Version.new(IO.popen(%w[cargo -V], &:read)[/\d+\.\d+/])
      "Rust #{version} is older than #{RUST}. Run: rustup update" if version < RUST
    rescue SystemCallError
      "cargo is missing. Install Rust from https://rustup.rs"
    end

    def linux
      {
        ["A C compiler", "build-essential", "gcc"] => quietly(*%w[cc --version]),
        ["Ruby's ruby.h", "ruby-dev", "ruby-devel"] => File.exist?("#{RbConfig::CONFIG["rubyhdrdir"]}/ruby.h"),
        %w[libclang libclang-dev
           clang-devel] => ENV.key?("LIBCLANG_PATH") || Dir[LIBCLANG].any? || quietly(*%w[llvm-config --libdir]),
        ["ALSA's header", "pkg-config libasound2-dev", "alsa-lib-devel"] => quietly(*%w[pkg-config alsa]),
        ["udev's header", "pkg-config libudev-dev", "systemd-devel"] => quietly(*%w[pkg-config libudev])
      }.filter_map do |(what, debian, fedora), present|
        "#{what} is missing. Run: sudo apt install #{debian} (on Fedora: sudo dnf install #{fedora})" unless present
      end
    end

    def quietly(*command) = system(*command, out: File::NULL, err: File::NULL)
  end
end
