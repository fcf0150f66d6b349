# frozen_string_literal: true

module DXRubyRS
  module Command
    module Watch
      # Remembers which file each Image came from, and puts an edited file's pixels into them. That is enough only while
      # the game has neither changed those pixels nor made anything from them.
      class ImageReloader
        LOADERS = %i[load load_svg load_tiles loadTiles load_to_array loadToArray].freeze
        COLOR_KEYS = %i[set_color_key setColorKey].freeze
        HARMLESS = %i[width height inspect dispose disposed? delayed_dispose delayedDispose save].freeze
        # These are called too often to be followed after the set-up.
        PIXEL_METHODS = %i[[] []= compare].freeze

        Origin = Struct.new(:path, :loader, :arguments, :index)
        private_constant :Origin

        def initialize
          # The maps hold their values weakly too, so equal ones are kept here, once.
          @kept = Hash.new { |kept, value| kept[value] = value }
          @origins = ObjectSpace::WeakMap.new
          @color_keys = ObjectSpace::WeakMap.new
          @used_paths = {}
          @copy_rect = DXRuby::Image.instance_method(:copy_rect)
          LOADERS.each { follow_loader(_1) }
          COLOR_KEYS.each { follow_color_key(_1) }
          follow_uses
        end

        def end_setup
          @setup_followers.shift.call until @setup_followers.empty?
        end

        # Whether the game now is as if it had loaded the edited file.
        def reload(path)
          images = @origins.keys.select { @origins[_1].path == path && !_1.disposed? }
          return false if images.empty?

          fresh = fresh_images(images)
          return false if @used_paths[path] || images.zip(fresh).any? { |old, new| size_of(old) != size_of(new) }

          images.zip(fresh) { |image, source| renew(image, source) }
          true
        end

        private

        def size_of(image) = [image.width, image.height]

        def fresh_images(images)
          loaded = {}
          images.map do |image|
            path, loader, arguments, index = @origins[image].to_a
            (loaded[[loader, arguments]] ||= Array(loader.bind_call(DXRuby::Image, path, *arguments)))[index]
          end
        end

        def renew(image, source)
          @copy_rect.bind_call(image, 0, 0, source)
          image.set_color_key(@color_keys[image]) if @color_keys[image]
        end

        def follow_loader(name)
          loader = DXRuby::Image.singleton_class.instance_method(name)
          follow(DXRuby::Image.singleton_class, name) do |_, (file, *arguments), images|
            path = FileUse.whole_path(file)
            Array(images).each_with_index do |image, index|
              @origins[image] = @kept[Origin.new(path, loader, arguments, index)]
            end
          end
        end

        def follow_color_key(name)
          follow(DXRuby::Image, name) { |image, (color)| @color_keys[image] = @kept[color.dup] }
        end

        def follow_uses
          image_methods = [:initialize_copy, *DXRuby::Image.instance_methods(false)] - HARMLESS - COLOR_KEYS
          (image_methods - PIXEL_METHODS).each { follow_use(DXRuby::Image, _1) }
          @setup_followers = PIXEL_METHODS.map { follow_use(DXRuby::Image, _1) }
          DXRuby::RenderTarget.instance_methods(false).grep(/\Adraw/).each do |name|
            @setup_followers << follow_use(DXRuby::RenderTarget, name)
          end
        end

        def follow_use(owner, name)
          follow(owner, name) do |receiver, arguments|
            [receiver, *arguments].flatten.each { @used_paths[@origins[_1].path] = true if @origins.key?(_1) }
          end
        end

        # Yields the receiver, the arguments and the result of each call. Returns what ends that.
        # The method is replaced, since a game's `alias` of a prepended one would call itself.
        def follow(owner, name, &observer)
          original = owner.instance_method(name)
          RubySource.quietly do
            owner.define_method(name) do |*arguments, &block|
              original.bind_call(self, *arguments, &block).tap { observer.call(self, arguments, _1) }
            end
          end
          follower = owner.instance_method(name)
          -> { RubySource.quietly { owner.define_method(name, original) } if owner.instance_method(name) == follower }
        end
      end
    end
  end
end
