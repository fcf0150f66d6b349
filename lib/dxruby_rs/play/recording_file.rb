# frozen_string_literal: true

require "json"
require "zlib"
require_relative "../files"

module DXRubyRS
  module Play
    # A recording on disk: gzipped lines of JSON. Each line reaches the file as it is written, so a recording survives
    # any end of the game.
    class RecordingFile
      FORMAT = "dxruby_rs recording"
      MAX_BYTES = 256 << 20
      GZIP = Zlib::MAX_WBITS + 16

      class << self
        def read(path)
          header, *events = whole_lines(path).map { JSON.parse(_1, symbolize_names: true) }
          header => { format: FORMAT, version: Integer => version }
          refuse path, "it has format #{version}, which needs a newer dxruby_rs" if version > Recording::VERSION
          Recording.new(header, events)
        rescue Zlib::Error, JSON::ParserError, EncodingError, NoMatchingPatternError
          refuse path, "it is damaged, or is not a recording"
        end

        private

        def refuse(path, cause) = raise(Failure, "cannot replay #{path}: #{cause}", cause: nil)

        # Unlike GzipReader, this takes a stream that was never closed.
        def whole_lines(path)
          stream = Zlib::Inflate.new(GZIP)
          text = "".b
          stream.inflate(File.binread(path)) do |part|
            refuse path, "it unpacks to more than #{MAX_BYTES >> 20} MB" if (text << part).bytesize > MAX_BYTES
          end
          (text << stream.flush_next_out).force_encoding(Encoding::UTF_8).lines.select { _1.end_with?("\n") }
        end
      end

      # An earlier file is replaced only if the header and these first events could be written.
      def initialize(path, header, events)
        @stream = Zlib::Deflate.new(Zlib::DEFAULT_COMPRESSION, GZIP)
        opening = [{ format: FORMAT, version: Recording::VERSION, **header }, *events].map { packed(_1) }.join
        replacing = Disk.file?(path)
        Files.replace(path, opening) if replacing
        @file = IO.new(Disk.sysopen(path, "ab"), "ab")
        @file.sync = true
        @file.write(opening) unless replacing
      end

      def write(line) = @file.write(packed(line))

      def close
        @file.write(@stream.finish)
        @file.close
      end

      private

      def packed(line) = @stream.deflate("#{JSON.generate(line)}\n", Zlib::SYNC_FLUSH)
    end
  end
end
