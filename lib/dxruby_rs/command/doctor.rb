# frozen_string_literal: true

require "dxruby_rs"
require_relative "../host"

module DXRubyRS
  module Command
    # Tries each device, and says how to mend what is missing.
    module Doctor
      FIXES = {
        linux: {
          adapter: "For a GPU, install its driver (on Debian: mesa-vulkan-drivers).",
          display: "Start from a desktop, or use `dxruby --headless` or xvfb-run."
        },
        windows: {
          adapter: "For a GPU, install its driver from Windows Update or from its maker.",
          display: "Start from a desktop, or use `dxruby --headless`."
        },
        macos: {
          adapter: "Metal comes with macOS, but a virtual machine may lack it.",
          display: "Start from a desktop, or use `dxruby --headless`."
        }
      }.freeze
      # Their errors have the mend in them, as a game's warning does.
      SELF_EXPLAINING = %i[sound pads].freeze

      class << self
        def report
          puts "dxruby_rs #{VERSION} on #{RUBY_DESCRIPTION}"
          %i[renderer adapter display sound pads fonts].each do |subject|
            show subject, send(subject)
          rescue DXRuby::DXRubyError => e
            show subject, "missing: #{e.message}", *(fix(subject) unless SELF_EXPLAINING.include?(subject))
          end
          report_original
        end

        private

        def show(subject, *lines) = puts("#{subject.to_s.ljust(10)}#{lines.join("\n#{" " * 10}")}")

        def fix(subject) = FIXES.fetch(Host.kind).fetch(subject, "Install the gem again.")

        # A plain `require "dxruby"` looks in Ruby's own folders, and then in the gems in the order of their names.
        def report_original
          loose_file = $LOAD_PATH.flat_map { ["#{_1}/dxruby.rb", "#{_1}/dxruby.so"] }.find do |path|
            File.file?(path) && !File.file?("#{File.dirname(path)}/dxruby_rs.rb")
          end
          mend = loose_file ? "Remove #{loose_file}" : ("Run `gem uninstall dxruby`" if original_gem?)
          return unless mend

          show :conflict, "the original DXRuby is installed, and `ruby game.rb` loads it in place of this gem",
               "#{mend}, or start games with `dxruby game.rb`."
        end

        def original_gem? = defined?(Gem) && Gem::Specification.find_all_by_name("dxruby").any?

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
          is_software ? "#{name}, a software one, slower than the cpu renderer. #{fix(:adapter)}" : name
        end

        def display
          return "not used, because DXRUBY_HEADLESS is set" if Command.headless?

          DXRuby::Window.create
          DXRuby::Window.get_current_mode.first(2).join(" x ").tap { DXRuby::Window.close }
        end

        def sound
          return "not used, because DXRUBY_HEADLESS is set" if Command.headless?

          System.sound_device
        end

        def pads
          return "not used, because DXRUBY_HEADLESS is set" if Command.headless?

          names = System.pad_names
          names.empty? ? "none is plugged in" : names.join(", ")
        end

        def fonts = "#{DXRuby::Font.default.name} by default, #{DXRuby::Font.new(16, "MS Gothic").name} for MS Gothic"
      end
    end
  end
end
