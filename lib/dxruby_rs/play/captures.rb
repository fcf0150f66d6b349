# frozen_string_literal: true

module DXRubyRS
  module Play
    # Saves the last frame.
    class Screenshot < Attachment
      def initialize(path)
        super()
        @path = path
      end

      def finish
        raise Failure, "the game showed no frame for #{@path}" if Frame.count.zero?

        Frame.picture.save(@path)
      end
    end

    # Saves the run as an animation.
    class Gif < Attachment
      # Browsers slow down faster ones.
      CENTISECONDS = 5

      def initialize(path)
        super()
        @path = path
        @owed = 0.0
      end

      def after_show
        @owed += Frame.seconds * 100
        delay = (@owed / CENTISECONDS).round(6).ceil * CENTISECONDS
        return unless delay.positive?

        Frame.add_to_gif(delay)
        @owed -= delay
      end

      def finish
        Files.write(@path, Frame.take_gif || raise(Failure, "the game showed no frame for #{@path}"))
      end
    end
  end
end
