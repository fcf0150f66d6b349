# frozen_string_literal: true

module DXRubyRS
  # Ruby's own file calls, which mean exactly the name that they are given. They are taken before `dxruby --compat`
  # changes File and Dir.
  module Disk
    %i[absolute_path basename binread binwrite chmod delete directory? dirname exist? file? realdirpath realpath rename
       size? stat symlink symlink? sysopen utime writable?].each { define_singleton_method(_1, &File.method(_1)) }
    %i[children glob mkdir rmdir].each { define_singleton_method(_1, &Dir.method(_1)) }

    # Their names as bytes. Windows gives them right only as text.
    def self.entries_in(folder) = children(folder, encoding: Encoding::UTF_8).map(&:b)

    # A link that leads nowhere has a name too.
    def self.entry?(path) = exist?(path) || symlink?(path)
  end
  private_constant :Disk
end
