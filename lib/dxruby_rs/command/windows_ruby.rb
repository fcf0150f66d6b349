# frozen_string_literal: true

module DXRubyRS
  module Command
    # What old Rubies on Windows had. Only the command adds it: the library leaves Kernel alone.
    module WindowsRuby
      GAME_FOLDER = File.join(Dir.pwd, "")
      NATIVE_LIBRARY = %r{(?:\A|[/\\])(dxruby|ayame)(?:\.so)?\z}i
      TEXT_MODE = /\Art?(:(?!.*UTF-[13])|\z)/i
      # Pictures and saved games are often read without "b", and must come through unchanged.
      NOT_TEXT = /[\x00-\x08]|\r(?!\n)/n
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

        def open(path, *rest, **options, &)
          if WindowsRuby.own_file?(path) && FileTest.file?(Files.locate(path))
            File.open(path, *rest, **options,
                      &)
          else
            super
          end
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
          %i[open read readlines foreach].each { |name| mend_reader(name) }
          %i[exist? exists? file? directory? binread].each { |name| mend_lookup(name) }
        end

        # What to load in place of `feature`, if that itself is what `error` is about.
        def stand_in(feature, error, extension, *more_folders)
          name = File.path(feature)
          return unless [nil, name].include?(error.path)
          return File.join(LIBRARY, "#{name[NATIVE_LIBRARY, 1].downcase}.rb") if name.match?(NATIVE_LIBRARY)

          file = name.downcase.end_with?(extension) ? name : name + extension
          folders = File.absolute_path?(file) || file.start_with?(".") ? ["."] : [*$LOAD_PATH, *more_folders]
          folders.lazy.map { Files.locate(File.absolute_path(file, _1)) }.find { FileTest.file?(_1) } if error.path
        end

        def own_file?(path)
          path.is_a?(String) && !path.start_with?(LIBRARY) && File.absolute_path(path).b.start_with?(GAME_FOLDER.b)
        end

        # Windows reads CR LF as LF, and on a Japanese one what is not UTF-8 is Shift_JIS.
        def text_options(path, mode, given)
          return given unless mode.to_s.match?(TEXT_MODE) && FileTest.file?(path)

          options = if mode.to_s.start_with?("rt") || given.keys.grep(/.mode|newline/).any?
                      given
                    else
                      {
                        universal_newline: true, **given
                      }
                    end
          return options if mode.to_s.include?(":") || given.keys.grep(/encoding/).any?

          is_utf8 = File.binread(path).force_encoding(Encoding::UTF_8).valid_encoding?
          is_utf8 ? options : { external_encoding: Encoding::Windows_31J, **options }
        end

        private

        def shift_jis?(bytes)
          [Encoding::UTF_8, Encoding::Windows_31J].map { bytes.force_encoding(_1).valid_encoding? } == [false, true]
        end

        def mend_reader(name)
          original = File.method(name).unbind
          File.define_singleton_method(name) do |path, *rest, **options, &block|
            if WindowsRuby.own_file?(path)
              path = Files.locate(path)
              options = WindowsRuby.text_options(path, options[:mode] || (name == :open && rest.first) || "r", options)
            end
            original.bind_call(self, path, *rest, **options, &block)
          end
        end

        def mend_lookup(name)
          original = File.method(name)
          File.define_singleton_method(name) do |path, *rest|
            original.call(WindowsRuby.own_file?(path) ? Files.locate(path) : path, *rest)
          end
        end
      end

      install
    end
  end
end
