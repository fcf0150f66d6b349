# frozen_string_literal: true

require_relative "../dxruby_rs"

# What only DXRuby's 1.5 development build has. It is apart because Ruby's own `matrix` library uses the same two names.
module DXRubyRS
  Dev.define

  Aliases.define DXRuby::Vector.singleton_class, %i[cross_product dot_product]
  Aliases.define DXRuby::Vector, %i[angle_to rotate_x rotate_y rotate_z]
  Aliases.define DXRuby::Matrix.singleton_class,
                 %i[look_at projection_fov projection_ortho rotation_x rotation_y rotation_z]
end
