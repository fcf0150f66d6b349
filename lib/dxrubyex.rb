# frozen_string_literal: true

require_relative "dxruby_rs/core"

# The collision add-on that ships with DXRuby, and is older than Sprite.
module DXRubyExtension
  VERSION = "1.0.4"

  class DXRubyExtensionError < RuntimeError
  end

  # For Array to include.
  module ArrayExtension
    def hs_each(name) = each { |item| item.__send__(name) }
    def hs_delete_if(name) = delete_if { |item| item.__send__(name) }
  end

  # Not a constant, which would be seen at the top level, where games have a HitRange of their own.
  hit_range = DXRubyRS.const_get(:HitRange)
  hit_range.send(:private, :shape, :reshape)

  # rubocop:disable Metrics/ParameterLists, Naming/MethodName, Style/RedundantInitialize, Lint/UselessMethodDefinition

  # Finds the ranges that touch, and tells their owners.
  module Collision
    RANGES = DXRubyRS.const_get(:HitRange)
    private_constant :RANGES

    def self.check(offence, defence) = RANGES.check(offence, defence)
  end

  # One pixel.
  class CollisionPoint < hit_range
    def initialize(owner) = super(owner, 0, 0)
  end

  # A centre and a radius.
  class CollisionCircle < hit_range
    def initialize(owner, x, y, radius) = super

    # The original takes the centre too, though its manual has the radius alone.
    def setRange(*centre, radius)
      return reshape(*shape.first(2), radius) if centre.empty?
      return reshape(*centre, radius) if centre.size == 2

      raise ArgumentError, "wrong number of arguments (given #{centre.size + 1}, expected 1 or 3)"
    end
  end

  # From the top left pixel to the bottom right one.
  class CollisionBox < hit_range
    def initialize(owner, x1, y1, x2, y2) = super
    def setRange(x1, y1, x2, y2) = reshape(x1, y1, x2, y2)
  end

  # Three corners.
  class CollisionTriangle < hit_range
    def initialize(owner, x1, y1, x2, y2, x3, y3) = super
    def setRange(x1, y1, x2, y2, x3, y3) = reshape(x1, y1, x2, y2, x3, y3)
  end

  # rubocop:enable Metrics/ParameterLists, Naming/MethodName, Style/RedundantInitialize, Lint/UselessMethodDefinition

  declined = defined?($dxrubyex_no_include) && $dxrubyex_no_include # rubocop:disable Style/GlobalVars
  DXRubyRS.const_get(:Aliases).include_at_top_level(self) unless declined
end
