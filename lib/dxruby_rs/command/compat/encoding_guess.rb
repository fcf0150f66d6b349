# frozen_string_literal: true

module DXRubyRS
  module Command
    module Compat
      # Marks an open File as Shift_JIS if its text is that and is not UTF-8. No byte changes, so binary data is safe.
      # The first text that is not ASCII decides, and a sample of it is enough.
      class EncodingGuess
        SAMPLE_BYTES = 65_536
        LONGEST_CHARACTER = 4

        def initialize(file, wanted:)
          @file = file
          @open = wanted && Encoding.default_external == Encoding::UTF_8
          @shift_jis = false
        end

        def open? = @open
        def shift_jis? = @shift_jis

        # What lies ahead in the file.
        def consider_sample
          return unless open?

          position = @file.pos
          sample = @file.read(SAMPLE_BYTES)
          @file.seek(position)
          consider(sample) if sample
        end

        # Text that has just been read is marked too.
        def consider(text)
          return if !open? || text.ascii_only?

          @open = false
          return if named_since?

          @shift_jis = !valid_as?(Encoding::UTF_8, text) && valid_as?(Encoding::Windows_31J, text)
          return unless @shift_jis

          @file.set_encoding(Encoding::Windows_31J)
          text.force_encoding(Encoding::Windows_31J)
        end

        private

        def named_since? = ![nil, Encoding::UTF_8].include?(@file.external_encoding)

        # A sample may end in the middle of a character.
        def valid_as?(encoding, text)
          cuts = text.bytesize == SAMPLE_BYTES ? 0...LONGEST_CHARACTER : [0]
          cuts.any? { text.byteslice(0, text.bytesize - _1).force_encoding(encoding).valid_encoding? }
        end
      end
    end
  end
end
