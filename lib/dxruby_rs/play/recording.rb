# frozen_string_literal: true

require "json"
require "zlib"

module DXRubyRS
  module Play
    # A stored run: gzipped lines of JSON, described in docs/command.md.
    class Recording
      FORMAT = "dxruby_rs recording"
      VERSION = 1
      MAX_BYTES = 256 << 20

      # Each line reaches the file as it is written, so a recording survives any end of the game.
      class Writer
        def initialize(path, **header)
          @file = Zlib::GzipWriter.new(File.open(path, "wb").tap { _1.sync = true })
          write(format: FORMAT, version: VERSION, **header)
        end

        def write(line)
          @file.puts(JSON.generate(line))
          @file.flush
        end

        def close = @file.close
      end

      # `times` are the milliseconds that the clock showed, each with how often. The last frame may be unfinished.
      Shown = Struct.new(:times, :readings, :checksum)

      attr_reader :seed, :epoch, :renderer, :inputs, :frames

      class << self
        def read(path)
          header, *events = whole_lines(path).map { JSON.parse(_1, symbolize_names: true) }
          header => { format: FORMAT, version: Integer => version }
          refuse path, "it has format #{version}, which needs a newer dxruby_rs" if version > VERSION
          new(header, events)
        rescue Zlib::Error, JSON::ParserError, EncodingError, NoMatchingPatternError
          refuse path, "it is damaged, or is not a recording"
        end

        private

        def refuse(path, cause) = raise(DXRuby::DXRubyError, "cannot replay #{path}: #{cause}", cause: nil)

        # Unlike GzipReader, this takes a stream that was never closed.
        def whole_lines(path)
          stream = Zlib::Inflate.new(Zlib::MAX_WBITS + 16)
          text = "".b
          stream.inflate(File.binread(path)) do |part|
            refuse path, "it unpacks to more than #{MAX_BYTES >> 20} MB" if (text << part).bytesize > MAX_BYTES
          end
          (text << stream.flush_next_out).force_encoding(Encoding::UTF_8).lines.select { _1.end_with?("\n") }
        end
      end

      def initialize(header, events)
        header => { seed: Integer => seed, epoch: Integer => epoch, renderer: String => renderer }
        @seed = seed
        @epoch = epoch
        @renderer = renderer
        @inputs = []
        @frames = [Shown.new([])]
        events.each { take(_1) }
      end

      private

      def take(event)
        case event
        in ["input", Hash => changes] then inputs << changes.transform_keys(&:name)
        in ["time", Integer => milliseconds, Integer => count] then frames.last.times << [milliseconds, count]
        in ["frame", Numeric, Integer, Numeric | nil, Integer | nil]
          frames.last.readings = event[1, 3]
          frames.last.checksum = event.last
          frames << Shown.new([])
        end
      end
    end
  end
end
