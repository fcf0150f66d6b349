# frozen_string_literal: true

require "tmpdir"

module Cross
  # Fetches from any Debian release on the system's mirror. apt gets a state of its own, and the system's is untouched.
  module Debian
    extend Rake::FileUtilsExt

    KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"

    class << self
      # Unpacks a package's source as its authors released it, without Debian's patches.
      def unpack_source(package, release:, into:)
        with_apt("deb-src", release) do |apt_get, downloads|
          apt_get.call("source", "--download-only", "--only-source", package)
          mkdir_p into
          sh "tar", "-xf", Dir["#{downloads}/*.orig.tar.{gz,xz,bz2}"].first, "-C", into, "--strip-components=1"
        end
      end

      # Unpacks packages for another processor, with all that they depend on.
      def unpack_packages(packages, architecture:, release:, into:)
        settings = ["APT::Architecture=#{architecture}", "APT::Architectures=#{architecture}"]
        with_apt("deb", release, *settings) do |apt_get, downloads|
          apt_get.call("install", "--download-only", "--yes", "--no-install-recommends", *packages)
          Dir["#{downloads}/*.deb"].each { sh "dpkg-deb", "--extract", _1, into, verbose: false }
        end
      end

      private

      def with_apt(kind, release, *settings)
        Dir.mktmpdir do |state|
          mkdir_p ["#{state}/lists/partial", "#{state}/partial"], verbose: false
          File.write("#{state}/sources.list", "#{kind} [signed-by=#{KEYRING}] #{mirror} #{release} main\n")
          options = (private_settings(state) + settings).flat_map { ["-o", _1] }
          apt_get = ->(*words) { sh("apt-get", "-qq", *options, *words, chdir: state) }
          apt_get.call("update", "--error-on=any")
          yield apt_get, state
        end
      end

      def private_settings(state)
        ["Dir::State=#{state}", "Dir::State::status=/dev/null", "Dir::Cache=#{state}", "Dir::Cache::archives=#{state}",
         "Dir::Etc::SourceList=#{state}/sources.list", "Dir::Etc::SourceParts=/dev/null", "Debug::NoLocking=true",
         "APT::Sandbox::User=root"]
      end

      def mirror
        address = IO.popen(["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"], &:gets)
        address&.chomp or abort "The cross builds need Debian, with its package lists. Run: sudo apt-get update"
      end
    end
  end
end
