# frozen_string_literal: true

module DXRubyRS
  # The engine's native memory: how much there is, where it came from, and a bound on it.
  module Memory
    autoload :Sites, File.join(__dir__, "memory_sites")
    private_constant :Sites
    private_class_method :figures, :trim, :watch_limit, :start_noting, :reserve_permanent, :reserve_transient

    @limit = @sites = nil

    class << self
      attr_reader :limit

      # { images: { cpu: { bytes:, peak:, count: }, gpu: { ... } }, targets: ... }
      def stats
        figures.to_h do |name, places|
          cpu, gpu = places.map { |bytes, peak, count| { bytes:, peak:, count: } }
          [name.to_sym, { cpu:, gpu: }]
        end
      end

      def total = stats.values.sum { _1[:cpu][:bytes] + _1[:gpu][:bytes] }

      def reserve(permanent: 0, transient: 0)
        reserve_permanent(byte_count(permanent))
        reserve_transient(byte_count(transient))
      end

      def limit=(bytes)
        watch_limit(bytes.nil? ? Float::INFINITY : byte_count(bytes))
        @limit = bytes
      end

      def track
        @sites ||= Sites.new
        start_noting
        nil
      end

      def report
        GC.start
        [categories, @sites&.report || "Call DXRubyRS::Memory.track to see which lines made it."].join("\n\n")
      end

      private

      def note(resource) = @sites.note(resource)

      # Called when the limit has been passed, or would be with `coming` bytes more.
      def recover(coming)
        GC.start
        trim if total + coming > limit
        return unless total + coming > limit

        raise DXRuby::DXRubyError, "memory is over its limit of #{limit} bytes:\n#{categories}"
      end

      def categories
        rows = stats.map { |name, use| [name, *use.values.flat_map { _1.values_at(:bytes, :peak) }] }
        [["category", "cpu bytes", "cpu peak", "gpu bytes", "gpu peak"], *rows]
          .map { |name, *figures| name.to_s.ljust(10) + figures.map { _1.to_s.rjust(12) }.join }.join("\n")
      end

      def byte_count(bytes)
        return bytes if bytes.is_a?(Integer) && !bytes.negative?

        raise ArgumentError, "a number of bytes must be an Integer from 0 up, not #{bytes.inspect}"
      end
    end

    if Settings.track_memory?
      track
      at_exit { $stderr.puts report } # rubocop:disable Style/StderrPuts
    end
  end
end
