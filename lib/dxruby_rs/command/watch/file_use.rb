# frozen_string_literal: true

require_relative "../../files"
require_relative "../../kernel_functions"

module DXRubyRS
  module Command
    module Watch
      # Tells WatchedFiles what the game reads, fails to find and writes. The calls themselves are left as they are.
      module FileUse
        # For Files, through which DXRuby's classes load and save.
        module Assets
          def locate(path)
            FileUse.note_asset(path)
            super
          end

          def write(path, bytes) = super.tap { FileUse.note_written(path) }
        end

        # For File's instances.
        module Opened
          def initialize(path, mode = nil, *, **options)
            FileUse.note_opened(path, mode || options[:mode])
            super
          end
        end

        # For every object.
        module Functions
          private

          def open(path, *rest, **options)
            FileUse.note_opened(path, rest.first || options[:mode])
            super
          end
        end

        # For IO and File.
        module WholeFiles
          { read: "r", binread: "r", readlines: "r", foreach: "r", write: "w", binwrite: "w" }.each do |name, mode|
            define_method(name) do |path, *arguments, **options, &block|
              FileUse.note_opened(path, mode)
              super(path, *arguments, **options, &block)
            end
          end
        end

        # For File.
        module Renaming
          def rename(from, to) = super.tap { FileUse.note_written(to) }
        end

        class << self
          # Data is followed in `folders` and below.
          def report_to(files, folders:)
            @files = files
            @folders = folders.map { File.join(Disk.realpath(_1), "").b }
            Files.singleton_class.prepend(Assets)
            File.prepend(Opened)
            File.singleton_class.prepend(Renaming)
            IO.singleton_class.prepend(WholeFiles)
            KernelFunctions.override(Functions)
            TracePoint.trace(:raise) { note_missing_script(_1.raised_exception) }
          end

          def note_asset(path)
            whole = whole_path(path)
            @files.follow(whole, Disk.exist?(whole) ? :asset : :missing)
          end

          def note_written(path) = @files.ignore(whole_path(path))

          def note_opened(path, mode)
            return unless path.is_a?(String) || path.respond_to?(:to_path)

            whole = whole_path(path)
            return unless whole.b.start_with?(*@folders)

            writing?(mode) ? @files.ignore(whole) : @files.follow(whole, :data)
          end

          # One name for a file, however the game spells it.
          def whole_path(path)
            found = WindowsPath.resolve(File.path(path))
            Disk.exist?(found) ? Disk.realpath(found) : Disk.absolute_path(found)
          end

          private

          def writing?(mode)
            mode.is_a?(Integer) ? mode.anybits?(File::WRONLY | File::RDWR) : mode.to_s.match?(/\A[^:]*[wa+]/)
          end

          def note_missing_script(error)
            return unless error.is_a?(LoadError) && error.path

            WindowsRuby.candidates(error.path, ".rb", ".").each do |path|
              @files.follow(path, :missing) if ScriptLoading.games_own?(path) && !Disk.exist?(path)
            end
          end
        end
      end
    end
  end
end
