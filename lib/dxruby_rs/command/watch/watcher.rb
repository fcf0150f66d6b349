# frozen_string_literal: true

require_relative "../../play"
require_relative "../supervisor"
require_relative "fault_screen"
require_relative "file_use"
require_relative "image_reloader"
require_relative "ruby_reloader"
require_relative "running_code"
require_relative "watched_files"

module DXRubyRS
  module Command
    # `--watch`.
    module Watch
      # Takes edits into the running game, and holds it still while one of them is at fault.
      #
      # An edit is taken in place only where that is known to give what a new start would. For any other, the process
      # is replaced by a new one, which plays the input so far without waiting.
      class Watcher < Play::Attachment
        FAULTS = [StandardError, ScriptError, SystemStackError].freeze

        def initialize(run, timing, hint:)
          super()
          @run = run
          @timing = timing
          @environment = ENV.to_h
          @faults = FaultScreen.new(hint)
          @files = WatchedFiles.new
          @running = RunningCode.new
          @ruby = RubyReloader.new(run.script, @running)
          @main_script = follow_script(run.script)
          @main_source = RubySource.read(@main_script)
          ScriptLoading.listen { follow_script(_1) if ScriptLoading.games_own?(_1) }
          FileUse.report_to(@files, folders: [run.folder, Disk.dirname(@main_script)])
        end

        def start
          @images = ImageReloader.new
        end

        def after_input = note_progress

        def around
          yield
        rescue *FAULTS => e
          @faults.add(:frame, e)
          hold
        end

        def before_show = @faults.draw

        def after_show
          note_progress
          @files.edited.each { take(_1) }
          hold
        end

        # A game that has failed outside its loop waits for an edit too.
        def outlive(ending)
          @faults.clear
          # Ruby tells `at_exit` little or nothing of a syntax error in the main script.
          guarded(@main_script) { @main_source.compile(@main_script) } if Frame.count.zero?
          @faults.add(:start, ending) if @faults.empty? && FAULTS.any? { ending.is_a?(_1) }
          @game_ended = true
          [Frame.before_call, Frame.after_call].each(&:clear)
          hold
        rescue Play::Stop, DXRuby::DXRubyError
          # The user has closed the window, or none can be opened.
          nil
        end

        private

        def follow_script(name)
          path = Disk.realpath(name)
          @files.follow(path, :script)
          @ruby.follow(path, name)
          path
        end

        # A game with a loop of its own may read no input.
        def note_progress
          @running.reach(Frame.count)
          @images.end_setup
        end

        # These frames are no part of the game, so they are kept from its clock and its recording.
        def hold
          return if @holding || @faults.empty?

          attached = Frame.attachments.dup
          begin
            @holding = true
            Frame.attachments.replace(attached - @timing.attachments)
            Frame.run(false) { break if @faults.empty? }
            Play::Stop.now unless @faults.empty?
          ensure
            @holding = false
            Frame.attachments.replace(attached)
          end
        end

        def take(file)
          @faults.remove(:frame, file.path)
          guarded(file.path) do
            RubySource.read(file.path).compile(file.path) if file.kind == :script
            restart if @game_ended || @run.options[:replay] || !taken_in_place?(file)
          end
        end

        def taken_in_place?(file)
          case file.kind
          when :script then @ruby.reload(file.path)
          when :asset then @images.reload(file.path)
          else false
          end
        end

        def guarded(cause)
          yield
        rescue *FAULTS => e
          @faults.add(cause, e)
        end

        # The game's `at_exit` does not run, since the game is not ending.
        def restart
          [$stdout, $stderr].each(&:flush)
          environment, *words = @run.command_line(@timing.input_so_far)
          Play::Scratch.remove_all
          request = @run.options[:restart_request]
          return Supervisor.restart(request, [environment, *words]) if request

          Kernel.exec(@environment.merge(environment), *words, unsetenv_others: true, chdir: @run.folder)
        end
      end
    end
  end
end
