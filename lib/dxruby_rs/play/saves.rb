# frozen_string_literal: true

module DXRubyRS
  module Play
    # Stands in for the save folders. It records what each held when the game first asked for it, and gives a replay
    # a scratch copy of that.
    class Saves < Attachment
      FRAMES_BETWEEN_WRITE_BACKS = 30

      # With `resuming`, the replay is a restart catching up, and the player's own folders come back after it.
      def initialize(replay, recorders: [], resuming: false)
        super()
        @replay = replay
        @recorders = recorders
        @resuming = resuming
        @scratch = Scratch.new
        @paths = {}
      end

      def start
        @earlier = SaveDir.stand_in
        SaveDir.stand_in = self
      end

      def path(folder) = SaveDir.make(@paths[folder] ||= first_path(folder))

      def after_input = resume_when_due

      def after_show
        resume_when_due
        Scratch.mirrors.each(&:write_back) if (Frame.count % FRAMES_BETWEEN_WRITE_BACKS).zero?
      end

      def finish = SaveDir.stand_in = @earlier

      private

      def resume_when_due
        return unless @resuming && @replay&.handed_over?

        @replay = nil
        @scratch.lead_to_real_folders
      end

      def first_path(folder)
        entries = first_entries(folder)
        @recorders.each { _1.note_save_dir(folder, entries) }
        @replay ? @scratch.path(folder, entries) : SaveDir.real_path(folder)
      end

      def first_entries(folder)
        recorded = @replay&.recording&.save_dirs&.[](folder)
        return recorded if recorded
        return [] if @replay ? !@resuming : @recorders.empty?

        FolderCopy.read(SaveDir.real_path(folder))
      end
    end
  end
end
