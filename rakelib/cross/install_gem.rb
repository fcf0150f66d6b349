# frozen_string_literal: true

# Run under Wine: install_gem.rb FILE. It stands for `gem install`, whose checksums need the OpenSSL that is missing.
require "digest/sha2"
require "rubygems/installer"
require "rubygems/security"

Gem::Security.define_singleton_method(:create_digest) { Digest.const_get(_1).new }
Gem::Installer.at(ARGV.fetch(0), wrappers: true).install
