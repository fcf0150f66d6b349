# frozen_string_literal: true

require_relative "../../windows_path"

module DXRubyRS
  module Command
    module Compat
      # Puts every path that is given to File, IO and Dir through WindowsPath. Pathname and FileUtils call those.
      module Paths
        FIRST = (0..0)
        FIRST_TWO = (0..1)
        TESTS = FileTest.singleton_methods(false).to_h { [_1, FIRST] }.merge(identical?: FIRST_TWO).freeze

        # For each owner's methods, which arguments are paths.
        LOOKING = {
          File.singleton_class => {
            **TESTS, **%i[atime birthtime ctime ftype lstat mtime readlink stat truncate].to_h { [_1, FIRST] },
            chmod: 1.., lchmod: 1.., chown: 2.., lchown: 2.., utime: 2.., lutime: 2..
          },
          FileTest.singleton_class => TESTS,
          File::Stat => { initialize: FIRST },
          IO.singleton_class => %i[read binread readlines foreach].to_h { [_1, FIRST] },
          Dir.singleton_class => %i[chdir children each_child empty? entries exist? foreach open].to_h { [_1, FIRST] },
          Dir => { initialize: FIRST }
        }.freeze
        # These may make or remove an entry of a folder.
        CHANGING = {
          File.singleton_class => { delete: 0.., unlink: 0.., link: FIRST_TWO, mkfifo: FIRST },
          File => { initialize: FIRST },
          IO.singleton_class => { write: FIRST, binwrite: FIRST, sysopen: FIRST, copy_stream: FIRST_TWO },
          IO => { reopen: FIRST },
          Dir.singleton_class => %i[mkdir rmdir delete unlink].to_h { [_1, FIRST] }
        }.freeze

        # For File: the calls that do not fit the tables.
        module Names
          # A change of case alone is a change of name.
          def rename(from, to)
            source = Paths.resolve(from)
            target = Paths.resolve(to)
            target = WindowsPath.resolve_folder(File.path(to)) if source == target && Paths.path?(to)
            FolderIndex.changing(*[source, target].grep(String)) { super(source, target) }
          end

          # The target is relative to the link.
          def symlink(target, link)
            place = Paths.resolve(link)
            FolderIndex.changing(place) { super(Paths.resolve(target, Disk.dirname(place)), place) }
          end

          %i[realpath realdirpath].each do |name|
            define_method(name) do |path, folder = nil|
              base = Paths.resolve(folder)
              super(Paths.resolve(path, base), base)
            end
          end

          # These do not look at the disk, but `\` separates for them too.
          { basename: FIRST, dirname: FIRST, extname: FIRST, split: FIRST, expand_path: FIRST_TWO,
            absolute_path: FIRST_TWO }.each do |name, places|
            define_method(name) { |*arguments| super(*Paths.changed(arguments, places) { Paths.with_slashes(_1) }) }
          end
        end

        # For every object.
        module Functions
          private

          # Ruby's own does not go through File.open.
          def open(path, ...)
            plain_file = Paths.path?(path) && !path.respond_to?(:to_open) && !File.path(path).start_with?("|")
            plain_file ? File.open(path, ...) : super
          end

          def test(command, *paths) = super(command, *paths.map { Paths.resolve(_1) })
        end

        class << self
          def install
            LOOKING.each { |owner, methods| wrap(owner, methods) { |_paths, &call| call.call } }
            CHANGING.each do |owner, methods|
              wrap(owner, methods) { |paths, &call| FolderIndex.changing(*paths, &call) }
            end
            File.singleton_class.prepend(Names)
            KernelFunctions.override(Functions)
          end

          # An open File has a path too, but stands for itself.
          def path?(value) = value.is_a?(String) || (value.respond_to?(:to_path) && !value.respond_to?(:to_io))

          # `IO.read("|ls")` runs a command.
          def pipe?(receiver, value) = receiver == IO && value.is_a?(String) && value.start_with?("|")

          def resolve(value, base = nil) = path?(value) ? WindowsPath.resolve(File.path(value), base) : value

          # The encoding is kept, since the result is the game's to use.
          def with_slashes(value)
            return value unless path?(value)

            path = File.path(value)
            path.valid_encoding? && path.encoding != Encoding::BINARY ? path.tr("\\", "/") : path
          end

          def changed(arguments, places)
            arguments.each_with_index.map { |argument, index| places.cover?(index) ? yield(argument) : argument }
          end

          private

          def wrap(owner, methods, &around)
            wrappers = Module.new
            methods.each do |name, places|
              wrappers.define_method(name) do |*given, **options, &block|
                arguments = Paths.changed(given, places) { Paths.pipe?(self, _1) ? _1 : Paths.resolve(_1) }
                around.call(Array(arguments[places]).grep(String)) { super(*arguments, **options, &block) }
              end
            end
            owner.prepend(wrappers)
          end
        end
      end
    end
  end
end
