# frozen_string_literal: true

require_relative "../kernel_functions"
require_relative "../windows_path"

module DXRubyRS
  module Command
    # Mends only what would raise: loading by a name that Windows would have found, and names that Ruby has removed.
    # Only the command adds it: the library leaves Kernel alone.
    module WindowsRuby
      NATIVE_LIBRARY = %r{(?:\A|/)(dxruby|dxrubyex|ayame)(?:\.so)?\z}in

      # Kernel's loaders.
      module Loading
        private

        def require(feature)
          super(WindowsRuby.without_original(feature))
        rescue LoadError => e
          super(WindowsRuby.stand_in(feature, e, ".rb") || raise)
        end

        # Ruby's own would take this file for the caller.
        def require_relative(feature)
          place = caller_locations(1, 1).first
          folder = Disk.dirname(place.absolute_path || place.path)
          name = Strings.file_name(File.path(feature))
          Kernel.require(Disk.absolute_path(name, Strings.file_name(folder)))
        end

        def load(file, *)
          super
        rescue LoadError => e
          super(WindowsRuby.stand_in(file, e, "", ".") || raise)
        end
      end

      # Every object inherits these, so a game's own definitions come first and get no warning.
      module Removed
        { TRUE: true, FALSE: false, NIL: nil }.each { |name, value| const_set(name, value) }

        def taint = self
        def untaint = self
        def tainted? = false
        def =~(_other) = nil
      end

      # For File, Dir and FileTest.
      module Exists
        def exists?(path) = exist?(path)
      end

      class << self
        def install
          # `class Fixnum` reopens only a constant that Object itself holds.
          %i[Fixnum Bignum].each { Object.const_set(_1, Integer) unless Object.const_defined?(_1) }
          Object.include(Removed)
          [File, Dir, FileTest].each { _1.singleton_class.prepend(Exists) }
          KernelFunctions.override(Loading)
        end

        # The original's native libraries give way to this gem's, even where they would load.
        def without_original(feature)
          name = File.path(feature)
          own = own_library(name) or return feature
          is_native = name.b.downcase.end_with?(".so") || $LOAD_PATH.resolve_feature_path(name)&.first == :so
          is_native ? own : feature
        end

        # What to load in place of `feature`, if that itself is what `error` is about. A Windows library that lies
        # beside the game fails with no path.
        def stand_in(feature, error, extension, *more_folders)
          name = File.path(feature)
          return unless [nil, name].include?(error.path)

          script = candidates(name, extension, *more_folders).find { Disk.file?(_1) } if error.path
          script || own_library(name)
        end

        # Where Windows would look for a script.
        def candidates(name, extension, *more_folders)
          file = WindowsPath.with_slashes(name)
          file += extension unless file.b.downcase.end_with?(extension)
          folders = File.absolute_path?(file) || file.start_with?("./", "../") ? ["."] : [*$LOAD_PATH, *more_folders]
          folders.lazy.map { WindowsPath.resolve(Disk.absolute_path(file, _1)) }
        end

        private

        def own_library(name)
          library = WindowsPath.with_slashes(name).b[NATIVE_LIBRARY, 1]
          File.join(LIBRARY, "#{library.downcase}.rb") if library
        end
      end
    end
  end
end
