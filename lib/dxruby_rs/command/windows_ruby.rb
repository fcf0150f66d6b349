# frozen_string_literal: true

module DXRubyRS
  module Command
    # What old Rubies on Windows had. Only the command adds it: the library leaves Kernel alone.
    module WindowsRuby
      GAME_FOLDER = File.join(Dir.pwd, "")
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

        def own_file?(path) = path.is_a?(String) && File.absolute_path(path).b.start_with?(GAME_FOLDER.b)

        private

        # Windows reads a text file's CR LF as LF.
        def mend_reader(name)
          original = File.method(name).unbind
          File.define_singleton_method(name) do |path, *rest, **options, &block|
            if WindowsRuby.own_file?(path)
              path = Files.locate(path)
              mode = options[:mode] || (name == :open && rest.first) || "r"
              reads_text = mode.to_s.match?(/\Ar(:(?!.*UTF-[13])|\z)/i) && options.keys.grep(/mode\z|newline/).all?(:mode)
              options[:universal_newline] = true if reads_text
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
