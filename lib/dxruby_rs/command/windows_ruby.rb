# frozen_string_literal: true

require_relative "windows_files"

module DXRubyRS
  module Command
    # What old Rubies on Windows had. Only the command adds it: the library leaves Kernel alone.
    module WindowsRuby
      NATIVE_LIBRARY = %r{(?:\A|[/\\])(dxruby|ayame)(?:\.so)?\z}i
      CONSTANTS = { Fixnum: Integer, Bignum: Integer, TRUE: true, FALSE: false, NIL: nil }.freeze

      # Kernel's loaders.
      module Loading
        private

        def require(feature)
          super
        rescue LoadError => e
          super(WindowsRuby.stand_in(feature, e, ".rb") || raise)
        end

        def require_relative(feature)
          caller_file = caller_locations(1, 1).first.then { _1.absolute_path || _1.path }
          require File.absolute_path(feature, File.dirname(caller_file))
        end

        def load(file, *)
          super
        rescue LoadError => e
          super(WindowsRuby.stand_in(file, e, "", ".") || raise)
        end
      end

      # Methods that Ruby has dropped.
      module Dropped
        def taint = self
        def untaint = self
        def tainted? = false
        def =~(_other) = nil
      end

      class << self
        def install
          CONSTANTS.each { |name, value| Object.const_set(name, value) unless Object.const_defined?(name) }
          Object.include(Loading, Dropped)
          [File, Dir, FileTest].each { _1.singleton_class.alias_method(:exists?, :exist?) }
          WindowsFiles.install
        end

        # What to load in place of `feature`, if that itself is what `error` is about.
        def stand_in(feature, error, extension, *more_folders)
          name = File.path(feature)
          return unless [nil, name].include?(error.path)
          return File.join(LIBRARY, "#{name[NATIVE_LIBRARY, 1].downcase}.rb") if name.match?(NATIVE_LIBRARY)

          file = name.downcase.end_with?(extension) ? name : name + extension
          folders = File.absolute_path?(file) || file.start_with?(".") ? ["."] : [*$LOAD_PATH, *more_folders]
          folders.lazy.map do
            WindowsPath.resolve(File.absolute_path(file, _1))
          end.find { FileTest.file?(_1) } if error.path
        end
      end

      install
    end
  end
end
