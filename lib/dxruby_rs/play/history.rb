# frozen_string_literal: true

module DXRubyRS
  module Play
    # The run so far, for a restart to fast-forward through. It is one String, so hours of it cost the GC nothing.
    class History < Recorder
      def initialize(origins)
        super(pictures: false)
        @origins = origins
        @lines = "".b
      end

      def recording
        require "stringio"
        store_looks
        lines = StringIO.new(@lines)
        events = []
        events << Marshal.load(lines) until lines.eof? # rubocop:disable Security/MarshalLoad
        Recording.new(@origins, events)
      end

      private

      def store(line) = @lines << Marshal.dump(line)
    end
  end
end
