# frozen_string_literal: true

module DXRubyRS
  module Play
    # Stands in for the clipboard. It records the text that the game reads, and keeps a replay off the player's.
    #
    # Like other input, the text stays the same from one reading of the input to the next, unless the game assigns it.
    # So a recording needs at most one line for each reading, and none if the game would have known the text anyway.
    class ClipboardKeeper < Attachment
      def initialize(replay, recorders: [])
        super()
        @replay = replay
        @recorders = recorders
        @text = @known = ""
        @readings = 0
      end

      def start
        @earlier = Clipboard.stand_in
        Clipboard.stand_in = self
        follow_replay
      end

      def after_input
        @readings += 1
        @is_current = false
        follow_replay
        give_back_copy if @copied_in_replay && !replaying?
      end

      def text
        @text = System.clipboard unless @is_current || replaying?
        # Only a recording needs it to hold still.
        @is_current = @recorders.any?
        @recorders.each { _1.note_clipboard(@text) } unless @text == @known
        @known = @text
        @text.dup
      end

      def text=(text)
        replaying? ? @copied_in_replay = text : Clipboard.copy_to_system(text)
        @text = @known = text
        @is_current = @recorders.any?
      end

      def finish = Clipboard.stand_in = @earlier

      private

      def replaying? = @replay && !@replay.handed_over?

      # What the game had copied may have gone with the process that a restart replaced.
      def give_back_copy
        Clipboard.copy_to_system(@copied_in_replay) if System.clipboard.empty?
        @copied_in_replay = nil
      end

      def follow_replay
        @text = @replay.recording.clipboard.fetch(@readings, @text) if replaying?
      end
    end
  end
end
