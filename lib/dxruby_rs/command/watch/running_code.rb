# frozen_string_literal: true

module DXRubyRS
  module Command
    module Watch
      # Knows the methods for which a new definition would come too late.
      class RunningCode
        # Tracing slows every call, so it ends after this many frames.
        FRAMES_TRACED = 120

        def initialize
          @in_setup = calls_by_file
          @in_first_frame = calls_by_file
          @later = calls_by_file
          @calls = @in_setup
          @trace = TracePoint.trace(:call) { @calls[_1.path][_1.method_id] = true }
        end

        # The game has begun this frame, counted from 0.
        def reach(frame)
          @calls = frame.zero? ? @in_first_frame : @later
          @trace.disable if frame >= FRAMES_TRACED && @trace.enabled?
        end

        # The methods of these files that ran before the first frame, or in that one alone.
        def called_in_setup(files)
          files.flat_map { @in_setup[_1].keys | (@in_first_frame[_1].keys - @later[_1].keys) }
        end

        # The methods of this file that have not returned yet, or of which a block or a Method is kept.
        def under_way(file)
          GC.start
          places = [*Thread.list, *ObjectSpace.each_object(Fiber)].flat_map { _1.backtrace_locations || [] }
          callables = [*ObjectSpace.each_object(Proc), *ObjectSpace.each_object(Method)]
          kept = callables.filter_map { RubyVM::InstructionSequence.of(_1) }
          (places + kept).select { _1.path == file }.map { _1.base_label.to_sym }
        end

        private

        def calls_by_file = Hash.new { |files, path| files[path] = {} }
      end
    end
  end
end
