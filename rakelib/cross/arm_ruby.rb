# frozen_string_literal: true

require_relative "cache"
require_relative "debian"
require_relative "rust"

module Cross
  # Debian's Ruby for aarch64 Linux, with the libraries that the gem links, run by qemu-user.
  module ArmRuby
    PACKAGES = %w[ruby3.1 ruby3.1-dev libasound2-dev libudev-dev].freeze
    HOST = "aarch64-linux-gnu"

    class << self
      def root
        Cache.folder("arm-root") do |folder|
          Debian.unpack_packages(PACKAGES, architecture: "arm64", release: "bookworm", into: folder)
          wrap_in_qemu(folder)
        end
      end

      def program = "#{root}/usr/bin/ruby3.1"

      def cargo_environment
        target = "CARGO_TARGET_#{Rust::ARM.upcase.tr("-", "_")}"
        Rust.environment(Rust::ARM, clang: ["--sysroot=#{root}"]).merge(
          "RUBY" => program, "QEMU_LD_PREFIX" => root,
          "#{target}_LINKER" => "#{HOST}-gcc", "#{target}_RUNNER" => "qemu-aarch64",
          "PKG_CONFIG_SYSROOT_DIR" => root, "PKG_CONFIG_LIBDIR" => "#{root}/usr/lib/#{HOST}/pkgconfig"
        )
      end

      private

      # The specs start `RbConfig.ruby`, so that very path becomes a script that starts qemu.
      def wrap_in_qemu(root)
        ruby = "#{root}/usr/bin/ruby3.1"
        File.rename(ruby, "#{ruby}.arm")
        command = ["qemu-aarch64", "-L", root, "#{ruby}.arm", "-I#{root}/usr/lib/#{HOST}/ruby/3.1.0"]
        File.write(ruby, "#!/bin/sh\nexec #{command.shelljoin} \"$@\"\n", perm: 0o755)
      end
    end
  end
end
