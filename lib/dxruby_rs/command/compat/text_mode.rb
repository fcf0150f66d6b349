# frozen_string_literal: true

require_relative "paths"
require_relative "text_file"

module DXRubyRS
  module Command
    module Compat
      # Decides by the open mode which files are text, as Windows does, and makes those TextFiles.
      module TextMode
        OWN_LINE_ENDS = %i[binmode newline universal_newline crlf_newline cr_newline lf_newline].freeze
        OWN_ENCODING = %i[encoding external_encoding internal_encoding].freeze
        # CSV and YAML ask for this when the game has named none.
        DEFAULT_OF_LIBRARIES = "bom|utf-8"

        # How a file is opened: a mode, and the options of File.open.
        Opening = Struct.new(:mode, :options) do
          def self.of(mode, options)
            arguments = options[:open_args] or return new(mode || options[:mode] || "r", options)

            of(arguments.grep_v(Hash).first, arguments.grep(Hash).first || {})
          end

          # Flags are taken for binary, since File::BINARY is 0 outside Windows and cannot be seen in them.
          def text? = mode.is_a?(String) && !mode.match?(/\A[^:]*b/) && options.slice(*OWN_LINE_ENDS).values.none?
          def names_encoding? = encodings.any? { !_1.to_s.casecmp?(DEFAULT_OF_LIBRARIES) }
          def encodings = [*mode.split(":").drop(1), *options.slice(*OWN_ENCODING).values.compact]
          def readable? = mode.match?(/\Ar|\A[^:]*\+/)
        end

        # For File's instances.
        module Opened
          def initialize(path, mode = nil, *, **options)
            super
            opening = Opening.of(mode, options)
            return unless opening.text? && Paths.path?(path) && stat.file?

            TextFile.convert(self, guess: opening.readable? && !opening.names_encoding?)
          end
        end

        # For IO and File. Ruby's own open their file without File's `initialize`.
        module WholeFiles
          def read(path, length = nil, offset = nil, **options)
            return super if length || !TextMode.text_file?(path, options)

            TextMode.open_text(path, options) do |file|
              file.seek(offset) if offset
              file.read
            end
          end

          def readlines(path, *arguments, chomp: false, **options)
            return super unless TextMode.text_file?(path, options)

            TextMode.open_text(path, options) { _1.readlines(*arguments, chomp:) }
          end

          def foreach(path, *arguments, chomp: false, **options, &block)
            return enum_for(:foreach, path, *arguments, chomp:, **options) unless block
            return super unless TextMode.text_file?(path, options)

            TextMode.open_text(path, options) { _1.each_line(*arguments, chomp:, &block) }
            nil
          end

          def write(path, object, *offset, **options)
            is_device = Paths.pipe?(self, path) || (Disk.exist?(path) && !Disk.file?(path))
            return super if is_device || !Opening.of(nil, options).text?

            text = object.to_s
            super(path, TextFile.with_crlf(text), *offset, **options)
            text.bytesize
          end
        end

        class << self
          def install(script)
            File.prepend(Opened)
            IO.singleton_class.prepend(WholeFiles)
            convert_data(script)
          end

          def text_file?(path, options) = Opening.of(nil, options).text? && Disk.file?(path)

          def open_text(path, options, &)
            opening = Opening.of(nil, options)
            File.open(path, opening.mode, **opening.options.except(:mode), &)
          end

          private

          # DATA exists from the main script's first line on.
          def convert_data(script)
            TracePoint.trace(:line) do |trace|
              next unless trace.path.b == script.b

              trace.disable
              TextFile.convert(::DATA, guess: false) if defined?(::DATA)
            end
          end
        end
      end
    end
  end
end
