# frozen_string_literal: true

module DXRubyRS
  module Command
    # Makes Ruby's File find and read a game's own files as it did on Windows.
    module WindowsFiles
      GAME_FOLDER = File.join(Dir.pwd, "")
      TEXT_MODE = /\Art?(:(?!.*UTF-[13])|\z)/i
      # Pictures and saved games are often read without "b", and must come through unchanged.
      NOT_TEXT = /[\x00-\x08]|\r(?!\n)/n

      # Kernel#open does not go through File.open.
      module Opening
        private

        def open(path, *rest, **options, &)
          return super unless WindowsFiles.own_file?(path) && FileTest.file?(WindowsPath.resolve(path))

          File.open(path, *rest, **options, &)
        end
      end

      class << self
        def install
          Object.include(Opening)
          %i[open read readlines foreach].each { |name| mend_reader(name) }
          %i[exist? exists? file? directory? binread].each { |name| mend_lookup(name) }
        end

        def own_file?(path)
          return false unless path.is_a?(String)

          whole = File.absolute_path(Strings.utf8(path)).b
          whole.start_with?(GAME_FOLDER.b) && !whole.start_with?(File.join(LIBRARY, "").b)
        end

        # Windows reads CR LF as LF, and on a Japanese one what is not UTF-8 is Shift_JIS.
        def text_options(path, mode, given)
          return given unless mode.to_s.match?(TEXT_MODE) && FileTest.file?(path)

          bytes = File.binread(path)
          return given if bytes.match?(NOT_TEXT)

          settled = "#{mode} #{given.keys.join(" ")}"
          options = {}
          options[:universal_newline] = true if bytes.include?("\r\n") && !settled.match?(/\Art|\wmode|newline/)
          options[:external_encoding] = Encoding::Windows_31J if !settled.match?(/:|encoding/) && shift_jis?(bytes)
          options.merge(given)
        end

        private

        def shift_jis?(bytes)
          [Encoding::UTF_8, Encoding::Windows_31J].map { bytes.force_encoding(_1).valid_encoding? } == [false, true]
        end

        def mend_reader(name)
          original = File.method(name).unbind
          File.define_singleton_method(name) do |path, *rest, **options, &block|
            if WindowsFiles.own_file?(path)
              path = WindowsPath.resolve(path)
              options = WindowsFiles.text_options(path, options[:mode] || (name == :open && rest.first) || "r", options)
            end
            original.bind_call(self, path, *rest, **options, &block)
          end
        end

        def mend_lookup(name)
          original = File.method(name)
          File.define_singleton_method(name) do |path, *rest|
            original.call(WindowsFiles.own_file?(path) ? WindowsPath.resolve(path) : path, *rest)
          end
        end
      end
    end
  end
end
