# frozen_string_literal: true

module DXRubyRS
  # Kernel has each function twice: as a private method of every object, and as a public one of its own.
  module KernelFunctions
    # The private methods of `functions` come before both, which they reach with `super`.
    def self.override(functions)
      Object.include(functions)
      copy = functions.dup
      copy.send(:public, *copy.private_instance_methods(false))
      Kernel.singleton_class.prepend(copy)
    end
  end
  private_constant :KernelFunctions
end
