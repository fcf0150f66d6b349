# frozen_string_literal: true

require_relative "disk"

module DXRubyRS
  # A folder's names by the form in which Windows compares them.
  #
  # A large folder is listed once, and its index holds while the folder's time stamp does. Changes that go through
  # `changing` keep the index current, so that writing many files does not list the folder for each.
  class FolderIndex
    # A smaller folder is listed each time, since a stamp misses a change within one tick of the system's clock.
    FEWEST_NAMES_KEPT = 48
    MOST_FOLDERS_KEPT = 256
    @kept = {}

    class << self
      # The name in `folder` that Windows would take `name` for, if any.
      def find(folder, name)
        spellings = index_of(folder).spellings(name)
        spellings.sort.find { Disk.entry?(File.join(folder, _1)) }
      rescue SystemCallError
        nil
      end

      # The block may make or remove the entries at `paths`.
      def changing(*paths)
        return yield if @kept.empty?

        indexes = paths.map { current_index(Disk.dirname(_1)) }
        result = yield
        paths.zip(indexes) { |path, index| index&.refresh(path) }
        result
      end

      def forget = @kept.clear

      # Names that passed through macOS have their kana and accents decomposed.
      def folded(name)
        return name unless name.valid_encoding?

        (name.ascii_only? ? name : name.unicode_normalize).downcase.sub(/(?<=[^. ])[. ]+\z/, "")
      end

      private

      def index_of(folder)
        current_index(folder) || new(folder).tap do |index|
          @kept.shift if @kept.size >= MOST_FOLDERS_KEPT
          @kept[index.identity] = index if index.size >= FEWEST_NAMES_KEPT
        end
      end

      def current_index(folder)
        facts = Disk.stat(folder)
        index = @kept[[facts.dev, facts.ino]]
        index if index&.stamp == facts.ctime
      rescue SystemCallError
        nil
      end
    end

    attr_reader :identity, :stamp

    def initialize(folder)
      facts = Disk.stat(folder)
      @identity = [facts.dev, facts.ino]
      @stamp = facts.ctime
      @names = Disk.children(folder, encoding: Encoding::UTF_8).group_by { FolderIndex.folded(_1) }
    end

    def size = @names.size
    def spellings(name) = @names.fetch(FolderIndex.folded(name), [])

    def refresh(path)
      name = Disk.basename(path).dup.force_encoding(Encoding::UTF_8)
      key = FolderIndex.folded(name)
      @names[key] = Disk.entry?(path) ? spellings(name) | [name] : spellings(name) - [name]
      @names.delete(key) if @names[key].empty?
      @stamp = Disk.stat(Disk.dirname(path)).ctime
    end
  end
  private_constant :FolderIndex
end
