# frozen_string_literal: true

require "fileutils"

module DXRubyRS
  module Testing
    # Compares a picture with a stored PNG. A mismatch leaves NAME.actual.png and NAME.diff.png beside it.
    class PictureMatch
      SAME = [255, 0, 0, 0].freeze
      DIFFERENT = [255, 255, 0, 255].freeze

      attr_reader :failure_message

      # Up to `outliers` pixels may have a channel that is off by more than `tolerance`.
      def initialize(path, tolerance: 2, outliers: 0)
        @path = File.path(path)
        @tolerance = tolerance
        @outliers = outliers
      end

      def matches?(picture)
        actual = picture.is_a?(DXRuby::RenderTarget) ? picture.to_image : picture
        FileUtils.rm_f([beside("actual"), beside("diff")])
        fault = fault_of(actual) or return true
        FileUtils.mkdir_p(File.dirname(@path))
        actual.save(beside("actual"))
        @failure_message = "#{fault}. If #{beside("actual")} is right, rename it to #{File.basename(@path)}."
        false
      end

      def description = "match #{@path}"
      def failure_message_when_negated = "the picture matches #{@path}"

      private

      def beside(kind) = "#{@path.sub(/\.png\z/i, "")}.#{kind}.png"

      def fault_of(actual)
        return "There is no #{@path} yet" unless File.exist?(@path)

        expected = DXRuby::Image.load(@path)
        sizes = [actual, expected].map { "#{_1.width} x #{_1.height}" }
        return "The picture is #{sizes[0]}, but #{@path} is #{sizes[1]}" unless sizes[0] == sizes[1]

        wrong = wrong_pixels(actual, expected)
        return if wrong.size <= @outliers

        save_difference(actual, wrong)
        "#{wrong.size} pixels differ from #{@path} by more than #{@tolerance}, as #{beside("diff")} shows"
      end

      def wrong_pixels(actual, expected)
        actual.height.times.flat_map do |y|
          actual.width.times.reject { |x| alike?(actual[x, y], expected[x, y]) }.map { [_1, y] }
        end
      end

      def alike?(one, other) = one == other || one.zip(other).all? { |a, b| (a - b).abs <= @tolerance }

      def save_difference(actual, wrong)
        difference = DXRuby::Image.new(actual.width, actual.height, SAME)
        wrong.each { |x, y| difference[x, y] = DIFFERENT }
        difference.save(beside("diff"))
      end
    end
  end
end
