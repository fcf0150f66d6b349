# frozen_string_literal: true

module DXRubyRS
  # DXRuby's second names for its methods.
  module Aliases
    class << self
      # Gives each of `names` its camelCase spelling, and each of `synonyms` both spellings.
      def define(owner, names, synonyms = {})
        synonyms.each { |synonym, name| owner.alias_method(synonym, name) }
        (names + synonyms.keys).grep(/_/).each { |name| owner.alias_method(camel_case(name), name) }
      end

      private

      def camel_case(name) = name.to_s.gsub(/_./) { _1[1].upcase }
    end

    drawing = %i[draw_alpha draw_add draw_sub draw_scale draw_rot draw_ex draw_shader draw_morph draw_tile draw_pixel
                 draw_line draw_box draw_box_fill draw_circle draw_circle_fill
                 min_filter min_filter= mag_filter mag_filter=]

    define DXRuby::RenderTarget, [*drawing, :to_image], draw_tiles: :draw_tile
    define DXRuby::Image.singleton_class, %i[create_from_array load_tiles load_from_file_in_memory],
           load_to_array: :load_tiles, load_from_memory: :load_from_file_in_memory
    define DXRuby::Image,
           %i[box_fill circle_fill triangle_fill copy_rect set_color_key slice_tiles effect_image_font],
           slice_to_array: :slice_tiles, changeHLS: :change_hls
  end
  private_constant :Aliases
end
