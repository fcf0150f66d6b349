# frozen_string_literal: true

require "rbconfig"
require_relative "../ruby_source"

module DXRubyRS
  module Command
    # Sees each Ruby file before it is compiled, whether `require`, `load` or `autoload` asked for it.
    module ScriptLoading
      @listeners = []

      class << self
        # Is given a RubySource, and may answer with code to run in its place.
        attr_accessor :mender

        def listen(&listener) = @listeners << listener

        # Whether the file is no part of Ruby, of an installed gem or of this one.
        def games_own?(path)
          folders = [LIBRARY, *RbConfig::CONFIG.values_at("rubylibprefix", "rubyarchdir", "sitedir", "vendordir")]
          folders += Gem.path if defined?(Gem)
          folders.compact.none? { path.b.start_with?(File.join(_1, "").b) }
        end

        # Nil leaves the file to Ruby.
        def compiled(path)
          @listeners.each { _1.call(path) }
          code = mender&.call(RubySource.read(path))
          RubyVM::InstructionSequence.compile(code, path, Disk.realpath(path)) if code
        end
      end

      # Ruby calls this, if it exists.
      RubyVM::InstructionSequence.define_singleton_method(:load_iseq) { ScriptLoading.compiled(_1) }
    end
  end
end
