# frozen_string_literal: true

# The gem's own code.
module DXRubyRS
  # A picture's `inspect` shows its size in place of its address. A subclass may give `width` another meaning.
  [DXRuby::Image, DXRuby::RenderTarget].each do |picture|
    width, height, disposed = %i[width height disposed?].map { picture.instance_method(_1) }
    picture.define_method(:inspect) do
      size = disposed.bind_call(self) ? "disposed" : "#{width.bind_call(self)}x#{height.bind_call(self)}"
      super().sub(/:0x\h+(?= |>\z)/, " #{size}")
    end
  end
end
