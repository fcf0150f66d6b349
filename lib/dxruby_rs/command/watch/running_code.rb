# frozen_string_literal: true

module DXRubyRS
  module Command
    module Watch
      # Knows the methods for which a new definition would come too late.
      class RunningCode
        def initialize
          @called = Hash.new { |files, path| files[path] = {} }
          @trace = TracePoint.trace(:call) { @called[_1.path][_1.method_id] = true }
        end

        def end_setup
          @trace.disable if @trace.enabled?
        end

        # The methods of these files that ran before the first frame.
        def called_in_setup(files) = files.flat_map { @called[_1].keys }

        # The methods of this file that have not returned yet, or of which a block or a Method is kept.
        def under_way(file)
          GC.start
          places = [*Thread.list, *ObjectSpace.each_object(Fiber)].flat_map { _1.backtrace_locations || [] }
          callables = [*ObjectSpace.each_object(Proc), *ObjectSpace.each_object(Method)]
          kept = callables.filter_map { RubyVM::InstructionSequence.of(_1) }
          (places + kept).select { _1.path == file }.map { _1.base_label.to_sym }
        end
      end
    end
  end
end
