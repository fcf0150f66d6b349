# frozen_string_literal: true

module DXRubyRS
  module Play
    # Records into a file. Lines wait in memory until a frame has been shown, so that a start that fails costs no
    # earlier recording.
    class FileRecorder < Recorder
      def initialize(path, origins, pictures:)
        super(pictures:)
        @path = path
        @origins = origins
        @waiting = []
      end

      def note_frame(readings)
        super
        open_file if @waiting
      end

      def finish
        store_looks
        raise Failure, "the game showed no frame, so #{@path} is left as it was" if @waiting && Disk.size?(@path)

        open_file if @waiting
        writing { @file&.close }
      end

      private

      def store(line) = @waiting ? @waiting << line : writing { @file&.write(line) }

      # The renderer is settled only once the window is open.
      def open_file
        events = @waiting
        @waiting = nil
        writing { @file = RecordingFile.new(@path, { **@origins, renderer: DXRubyRS.renderer.name }, events) }
      end

      def writing
        yield
      rescue SystemCallError => e
        @file = nil
        warn "dxruby: the recording #{@path} ends here: #{e.class.new.message}"
      end
    end
  end
end
