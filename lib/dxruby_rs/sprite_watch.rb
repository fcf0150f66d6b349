# frozen_string_literal: true

module DXRubyRS
  # Tells the extension when a program reopens Sprite and replaces a method, whose owner then is Sprite all the same.
  module SpriteWatch
    private

    def method_added(name)
      SpriteWatch.note_replaced(name) if equal?(DXRuby::Sprite)
      super
    end

    DXRuby::Sprite.singleton_class.prepend(self)
  end
  private_constant :SpriteWatch
end
