# frozen_string_literal: true

module DXRuby
  # A typeface at a size.
  class Font
    FontInfo = Struct.new(:gm_blackbox_x, :gm_blackbox_y, :gm_cellinc_x, :gmpt_glyphorigin_x, :gmpt_glyphorigin_y,
                          :tm_ascent, :tm_descent)

    private :initialize_from_file

    def self.load(path, size, **keywords) = allocate.__send__(:initialize_from_file, path, size, keywords)

    default = nil

    # Subclasses share the one default, which is made on first use so that `require` reads no font.
    define_singleton_method(:default) { default ||= Font.new(24) }
    define_singleton_method(:default=) { |font| default = font }
  end
end
