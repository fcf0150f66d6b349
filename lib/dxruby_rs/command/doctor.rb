# frozen_string_literal: true

require "stringio"
require "dxruby_rs"

module DXRubyRS
  module Command
    # Tries each device, and says how to mend what is missing.
    module Doctor
      DRIVER_FIX = "For a GPU, install its driver (on Debian: mesa-vulkan-drivers)."
      FIXES = {
        adapter: DRIVER_FIX,
        display: "Start from a desktop, or use `dxruby --headless` or xvfb-run.",
        sound: "Plug in a device, or on Linux install libasound2 and start PulseAudio or PipeWire.",
        fonts: "Install the gem again."
      }.freeze

      class << self
        def report
          puts "dxruby_rs #{VERSION} on #{RUBY_DESCRIPTION}"
          %i[renderer adapter display sound fonts].each do |subject|
            puts "#{subject.to_s.ljust(10)}#{send(subject)}"
          rescue DXRuby::DXRubyError => e
            puts ["#{subject.to_s.ljust(10)}missing: #{e.message}", *FIXES[subject]].join("\n#{" " * 10}")
          end
        end

        private

        def renderer
          return "#{DXRubyRS.renderer}, because DXRUBY_RENDERER says so" unless Settings.auto_renderer?

          hardware_adapter? ? "gpu in a window, and cpu without one" : "cpu, because no hardware adapter was found"
        end

        def hardware_adapter?
          !DXRubyRS.adapter.last
        rescue DXRuby::DXRubyError
          false
        end

        def adapter
          name, is_software = DXRubyRS.adapter
          is_software ? "#{name}, a software one, slower than the cpu renderer. #{DRIVER_FIX}" : name
        end

        def display
          return "not used, because DXRUBY_HEADLESS is set" if Command.headless?

          DXRuby::Window.create
          DXRuby::Window.get_current_mode.first(2).join(" x ").tap { DXRuby::Window.close }
        end

        def sound
          return "not used, because DXRUBY_HEADLESS is set" if Command.headless?

          $stderr = warnings = StringIO.new
          DXRuby::SoundEffect.new([0]).play
          warnings.string.empty? ? "works" : raise(DXRuby::DXRubyError, "no sound device could be opened")
        ensure
          $stderr = STDERR
        end

        def fonts = "#{DXRuby::Font.default.name} by default, #{DXRuby::Font.new(16, "MS Gothic").name} for MS Gothic"
      end
    end
  end
end
