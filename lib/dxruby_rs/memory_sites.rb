# frozen_string_literal: true

require "objspace"

module DXRubyRS
  module Memory
    # The line of the program that made each resource.
    class Sites
      OWN_CODE = File.expand_path("..", __dir__)
      # A site that has allocated in this many frames in a row is taken to do so in all.
      STREAK = 30

      Site = Struct.new(:label, :last_frame, :streak, :longest_streak) do
        def allocated_in(frame)
          self.streak = frame == last_frame + 1 ? streak + 1 : 1 unless frame == last_frame
          self.longest_streak = [longest_streak, streak].max
          self.last_frame = frame
        end
      end

      def initialize
        @sites = Hash.new { |sites, label| sites[label] = Site.new(label, -1, 0, 0) }
        @origins = ObjectSpace::WeakMap.new
      end

      def note(resource)
        place = program_line
        [resource].flatten.each do |each|
          @origins[each] = @sites["#{each.class} at #{place}"].tap { _1.allocated_in(Frame.count) }
        end
      end

      def report
        habits = @sites.values.select { _1.longest_streak >= STREAK }.map { "  #{_1.label}" }
        rows = live.map { |bytes, count, label| "#{bytes.to_s.rjust(12)}#{count.to_s.rjust(8)}  #{label}" }
        ["       bytes   count  site", *rows, *(["", "Made in every frame:", *habits] if habits.any?)].join("\n")
      end

      private

      def live
        @origins.keys.group_by { @origins[_1].label }
                .map { |label, all| [all.sum { ObjectSpace.memsize_of(_1) }, all.size, label] }.sort.reverse
      end

      # A native method has its caller's line, so the outermost frame on that line is the caller.
      def program_line
        frames = caller_locations.drop_while { _1.path.start_with?(OWN_CODE) }
        frames.take_while { _1.lineno == frames[0].lineno && _1.path == frames[0].path }.last
      end
    end
  end
end
