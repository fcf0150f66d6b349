# frozen_string_literal: true

require "rbconfig"
require_relative "build_machine"

# What a build needs of a machine, and the commands that provide it. A build then stops at once, not minutes later.
class Prerequisites
  RUST = Gem::Version.new(File.read("#{__dir__}/../../Cargo.toml", encoding: "UTF-8")[/^rust-version = "(.*)"/, 1])
  # Rust would otherwise build for its own kind: MSVC on Windows, and perhaps the other processor on a Mac.
  RUST_TARGETS = {
    /\Ax64-mingw/ => "x86_64-pc-windows-gnu", /\Aaarch64-mingw/ => "aarch64-pc-windows-gnullvm",
    /\Ax86_64-darwin/ => "x86_64-apple-darwin", /\A(arm64|aarch64)-darwin/ => "aarch64-apple-darwin"
  }.freeze
  LINUX_LIBCLANG = "/usr/{,local/}{lib,lib64,lib/*,lib/llvm*/lib}/libclang{,-[0-9]*}.so*"
  # Where LLVM's own installer puts it, without adding that to PATH.
  WINDOWS_LLVM = "C:/Program Files/LLVM/bin"
  OTHER_WINDOWS_RUBY = "It needs a 64-bit Ruby from https://rubyinstaller.org (Ruby+Devkit, x64 or ARM)."

  # A crate that links a library of Linux's, and that the gem can do without.
  Device = Struct.new(:crate, :purpose, :library, :debian, :fedora)
  DEVICES = [Device.new("pads", "game pads", "libudev", "pkg-config libudev-dev", "systemd-devel"),
             Device.new("speaker", "sound", "alsa", "pkg-config libasound2-dev", "alsa-lib-devel")].freeze

  def initialize(machine = BuildMachine)
    @machine = machine
  end

  def check
    faults = self.faults
    abort ["dxruby_rs cannot be compiled yet.", *faults].join("\n") if faults.any?
  end

  # One line for each thing that is missing.
  def faults
    return ["This Ruby is for #{@machine.platform}. #{OTHER_WINDOWS_RUBY}"] if windows? && !rust_target

    [rust_fault, *(linux_faults if linux?), *(windows_faults if windows?), (xcode_fault if macos?)].compact
  end

  def devices_left_out = linux? ? DEVICES.reject { runs?("pkg-config", _1.library) } : []

  # One line for each of those.
  def notices
    devices_left_out.map do |device|
      "dxruby_rs is built without #{device.purpose}, since the headers of #{device.library} are missing. " \
        "To add that, run: #{linux_install(device.debian, device.fedora)}, and install the gem again."
    end
  end

  # Nil leaves the choice to Rust.
  def rust_target = RUST_TARGETS.find { |platform, _| platform.match?(@machine.platform) }&.last

  # Rust's bindgen finds libclang by itself elsewhere, but does not look in RubyInstaller's MSYS2.
  def windows_libclang
    return unless windows?

    @machine.variable("LIBCLANG_PATH") ||
      [*@machine.variable("PATH").split(";"), WINDOWS_LLVM].find { @machine.exist?("#{_1}/libclang.dll") }
  end

  private

  def linux? = @machine.platform.include?("linux")
  def macos? = @machine.platform.include?("darwin")
  def windows? = @machine.platform.match?(/mingw|mswin/)
  def runs?(*command) = !@machine.output_of(*command).nil?

  def rust_fault
    version = @machine.output_of("cargo", "-V")&.slice(/\d+\.\d+/)
    return "cargo is missing. Install Rust from https://rustup.rs" unless version
    return "Rust #{version} is older than #{RUST}. Run: rustup update" if Gem::Version.new(version) < RUST
    # Build scripts are linked for Rust's own kind, whatever the target is.
    if windows? && !@machine.rust_links?
      return "Rust cannot link without Visual Studio. To use MinGW, run: rustup default stable-#{rust_target}"
    end

    "Rust's target #{rust_target} is missing. Run: rustup target add #{rust_target}" if rust_target && !rust_has_target?
  end

  def rust_has_target?
    folder = @machine.output_of("rustc", "--print", "target-libdir", "--target", rust_target)
    folder && @machine.exist?(folder)
  end

  def linux_faults
    {
      ["A C compiler", "build-essential", "gcc make"] => runs?("cc", "--version"),
      ["Ruby's ruby.h", "ruby-dev", "ruby-devel"] => @machine.exist?("#{RbConfig::CONFIG["rubyhdrdir"]}/ruby.h"),
      %w[libclang libclang-dev clang-devel] => linux_libclang?
    }.filter_map do |(what, debian, fedora), present|
      "#{what} is missing. Run: #{linux_install(debian, fedora)}" unless present
    end
  end

  def linux_libclang?
    @machine.variable("LIBCLANG_PATH") || @machine.glob(LINUX_LIBCLANG).any? || runs?("llvm-config", "--libdir")
  end

  def linux_install(debian, fedora) = "sudo apt install #{debian} (on Fedora: sudo dnf install #{fedora})"

  def windows_faults
    compiler, packages = rust_target.start_with?("aarch64") ? %w[clang clang-aarch64] : %w[gcc ucrt-x86_64]
    has_tools = runs?(compiler, "--version") && runs?("make", "--version")
    [("MSYS2's #{compiler} or make is missing. Run: ridk install 1 3, and then: ridk enable" unless has_tools),
     ("libclang is missing. Run: ridk exec pacman -S mingw-w64-#{packages}-clang" unless windows_libclang)]
  end

  # They include libclang. Asking `cc` itself would open a dialog.
  def xcode_fault
    folder = @machine.output_of("xcode-select", "--print-path")
    "Xcode's command line tools are missing. Run: xcode-select --install" unless folder && @machine.exist?(folder)
  end
end
