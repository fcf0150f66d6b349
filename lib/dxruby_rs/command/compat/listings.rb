# frozen_string_literal: true

require_relative "glob"
require_relative "paths"

module DXRubyRS
  module Command
    module Compat
      # Lists folders in name order, as Windows does. Games count on that for the order of their `require`s and frames.
      module Listings
        DOTS = %w[. ..].freeze

        # For Dir.
        module OfPaths
          def entries(...) = Listings.in_order(super)
          def children(...) = Listings.in_order(super)

          { foreach: :entries, each_child: :children }.each do |name, listing|
            define_method(name) do |path, **options, &block|
              return enum_for(name, path, **options) unless block

              send(listing, path, **options).each(&block)
              nil
            end
          end

          def glob(patterns, given_flags = 0, flags: given_flags, base: nil, sort: true, &block) # rubocop:disable Lint/UnusedMethodArgument
            glob = Glob.new(flags, Listings.folder(base))
            found = [patterns].flatten.flat_map { glob.find(File.path(_1)) }
            return found unless block

            found.each(&block)
            nil
          end

          def [](*patterns, **options) = glob(patterns, **options)
        end

        # For an open Dir, whose position counts names in that order.
        module OfOpenFolders
          def children = Listings.in_order(super)

          def each(&)
            return enum_for(:each) unless block_given?

            (DOTS + children).each(&)
            self
          end

          def each_child(&)
            return enum_for(:each_child) unless block_given?

            children.each(&)
            self
          end

          def read
            @names_in_order ||= DOTS + children
            name = @names_in_order[tell]
            seek(tell + 1) if name
            name
          end

          def tell = @position_in_order || 0
          alias pos tell

          def seek(position)
            @position_in_order = position
            self
          end
          alias pos= seek

          def rewind
            @names_in_order = nil
            seek(0)
          end
        end

        class << self
          def install
            Dir.singleton_class.prepend(OfPaths)
            Dir.prepend(OfOpenFolders)
          end

          def in_order(names) = names.sort_by { [DOTS.index(_1) || DOTS.size, Glob.order_of(_1)] }

          def folder(base) = base.nil? || base == "" ? nil : Paths.resolve(base)
        end
      end
    end
  end
end
