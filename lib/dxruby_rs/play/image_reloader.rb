# frozen_string_literal: true

module DXRubyRS
  module Play
    # Remembers which file each Image came from, and puts an edited file's pixels into them.
    class ImageReloader
      LOADERS = %i[load load_tiles loadTiles load_to_array loadToArray].freeze

      Origin = Struct.new(:path, :loader, :arguments, :index)
      private_constant :Origin

      # Yields the path of each file as it is loaded.
      def initialize(&on_load)
        @on_load = on_load
        # The map holds its values weakly too, so equal ones are kept here, once.
        @kept = Hash.new { |kept, value| kept[value] = value }
        @origins = ObjectSpace::WeakMap.new
        @color_keys = ObjectSpace::WeakMap.new
        LOADERS.each { follow_loader(_1) }
        %i[set_color_key setColorKey].each { follow_color_key(_1) }
      end

      def reload(path)
        loaded = Hash.new { |all, (loader, arguments)| all[[loader, arguments]] = Array(loader.call(path, *arguments)) }
        @origins.keys.reject(&:disposed?).each do |image|
          origin = @origins[image]
          renew(image, loaded[[origin.loader, origin.arguments]][origin.index]) if origin.path == path
        end
      end

      private

      def renew(image, fresh)
        same_size = [image.width, image.height] == [fresh.width, fresh.height]
        same_size ? image.copy_rect(0, 0, fresh) : image.send(:initialize_copy, fresh)
        image.set_color_key(@color_keys[image]) if @color_keys[image]
      end

      def note(images, file, loader, arguments)
        path = File.absolute_path(WindowsPath.resolve(File.path(file)))
        Array(images).each_with_index do |image, index|
          @origins[image] = @kept[Origin.new(path, loader, arguments, index)]
        end
        @on_load.call(path)
      end

      def follow_loader(name)
        loader = DXRuby::Image.method(name)
        note = method(:note)
        DXRuby::Image.define_singleton_method(name) do |file, *arguments|
          loader.call(file, *arguments).tap { note.call(_1, file, loader, arguments) }
        end
      end

      def follow_color_key(name)
        original = DXRuby::Image.instance_method(name)
        remember = ->(image, color) { @color_keys[image] = @kept[color.dup] }
        DXRuby::Image.define_method(name) { |color| original.bind_call(self, color).tap { remember.call(self, color) } }
      end
    end
  end
end
