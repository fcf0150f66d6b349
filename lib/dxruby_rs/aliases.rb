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

      # Makes the constants of `namespace` top-level names.
      def include_at_top_level(namespace)
        Object.include(namespace)

        # Since Ruby 3.2, `class Sprite` at the top level reopens only a constant that Object itself holds.
        namespace.constants.each do |name|
          value = namespace.const_get(name)
          Object.const_set(name, value) if value.is_a?(Module) && !Object.const_defined?(name, false)
        end
      end

      private

      def camel_case(name) = name.to_s.gsub(/_./) { _1[1].upcase }
    end

    drawing = %i[draw_alpha draw_add draw_sub draw_scale draw_rot draw_ex draw_shader draw_morph draw_tile draw_pixel
                 draw_line draw_box draw_box_fill draw_circle draw_circle_fill draw_font draw_font_ex
                 min_filter min_filter= mag_filter mag_filter=]

    drawing_synonyms = { draw_tiles: :draw_tile, draw_text: :draw_font, draw_text_ex: :draw_font_ex }

    define DXRuby::RenderTarget, drawing + %i[to_image regenerate_proc regenerate_proc=], drawing_synonyms
    define DXRuby::Window.singleton_class,
           drawing + %i[folder_dialog open_filename save_filename get_current_mode get_screen_modes get_screen_shot
                        get_load load_icon running_time],
           drawing_synonyms.merge(fps: :real_fps)
    define DXRuby::Input.singleton_class,
           %i[key_down? key_push? key_release? pad_down? pad_push? pad_release? mouse_down? mouse_push? mouse_release?
              mouse_x mouse_y mouse_enable= mouse_wheel_pos mouse_wheel_pos= set_mouse_pos set_config set_repeat
              set_key_repeat set_pad_repeat],
           mouse_pos_x: :mouse_x, mouse_pos_y: :mouse_y
    define DXRuby::Input::IME.singleton_class, %i[get_comp_info get_string push_keys release_keys]
    define DXRuby::Sound.singleton_class, %i[load_from_memory]
    define DXRuby::Sound, %i[set_volume loop_count= loop_start= loop_end=]
    define DXRuby::Font, %i[get_width]
    define DXRuby::Image.singleton_class, %i[create_from_array load_tiles load_from_file_in_memory],
           load_to_array: :load_tiles, load_from_memory: :load_from_file_in_memory
    define DXRuby::Image,
           %i[box_fill circle_fill triangle_fill copy_rect set_color_key slice_tiles effect_image_font draw_font
              draw_font_ex],
           slice_to_array: :slice_tiles, changeHLS: :change_hls
  end
  private_constant :Aliases
end
