# frozen_string_literal: true

require_relative "../../host"
require_relative "encoding_guess"
require_relative "records"

module DXRubyRS
  module Command
    module Compat
      # An open File in Windows' text mode: LF is written as CR LF, and CR LF is read as LF. Nothing else changes, so
      # any bytes come back as they were written. Ruby's `universal_newline` would also turn a lone CR into LF.
      #
      # As on Windows, `binmode` ends it, and `read` with a length gives the bytes that are on disk.
      module TextFile
        # Windows does the line ends itself.
        CONVERTING = !Host.windows?
        CR = 13
        LF = 10

        class << self
          def convert(file, guess:) = file.extend(self).send(:start_text_mode, guess)

          def with_crlf(text)
            return text unless CONVERTING && text.encoding.ascii_compatible?

            text.b.gsub("\n", "\r\n").force_encoding(text.encoding)
          end
        end

        def write(*objects)
          return super if binmode?

          texts = objects.map(&:to_s)
          converted = texts.map { TextFile.with_crlf(_1) }
          # The game named no encoding, so nothing is to be transcoded.
          converted.map! { _1.dup.force_encoding(external_encoding) } if @encoding_guess.shift_jis?
          super(*converted)
          texts.sum(&:bytesize)
        end

        def read(length = nil, buffer = nil) = length ? super : as_text(super)

        def gets(*arguments, chomp: false)
          limit = arguments.pop if arguments.size == 2 || arguments.last.is_a?(Numeric)
          separator = arguments.fetch(0, $/) # rubocop:disable Style/SpecialGlobalVars
          return Records.new(self, separator).read(limit, chomp:) if converting? && Records.spanning_lines?(separator)

          line = as_text(super(separator, limit, chomp:))
          limit ? with_whole_line_end(line) : line
        end

        def getc
          character = super
          if @encoding_guess.open? && character && !character.ascii_only?
            ungetbyte(character)
            @encoding_guess.consider_sample
            character = super
          end
          character == "\r" && converting? && skip_lf ? "\n".encode(character.encoding) : character
        end

        def getbyte
          byte = super
          return byte unless byte == CR && converting?

          following = super
          ungetbyte(following) unless following == LF
          following == LF ? LF : CR
        end

        { readline: :gets, readchar: :getc, readbyte: :getbyte }.each do |name, reader|
          define_method(name) do |*arguments, **options|
            send(reader, *arguments, **options) or raise EOFError, "end of file reached"
          end
        end

        { each: :gets, each_line: :gets, each_char: :getc, each_byte: :getbyte }.each do |name, reader|
          define_method(name) do |*arguments, **options, &block|
            return enum_for(name, *arguments, **options) unless block
            raise ArgumentError, "invalid limit: 0 for #{name}" if arguments.last.eql?(0)

            while (item = send(reader, *arguments, **options))
              block.call(item)
            end
            self
          end
        end

        def readlines(...) = each_line(...).to_a

        private

        def start_text_mode(guess)
          @encoding_guess = EncodingGuess.new(self, wanted: guess)
          @encoding_guess.consider_sample
        end

        def converting? = CONVERTING && !binmode?

        # A limit can fall between CR and LF.
        def with_whole_line_end(line)
          line.setbyte(-1, LF) if line&.getbyte(-1) == CR && converting? && skip_lf
          line
        end

        def skip_lf
          following = IO.instance_method(:getc).bind_call(self)
          ungetc(following) if following && following != "\n"
          following == "\n"
        end

        # In place, since `read` may have been given the String to fill.
        def as_text(text)
          return text if text.nil? || binmode?

          @encoding_guess.consider(text)
          return text unless CONVERTING && text.encoding.ascii_compatible?

          encoding = text.encoding
          text.force_encoding(Encoding::BINARY).gsub!("\r\n", "\n")
          text.force_encoding(encoding)
        end
      end
    end
  end
end
