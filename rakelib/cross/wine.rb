# frozen_string_literal: true

require_relative "cache"
require_relative "mingw"

module Cross
  # Wine, set up as a Japanese Windows is: with code page 932.
  module Wine
    extend Rake::FileUtilsExt

    # Where Wine shows the Linux files.
    DRIVE = "Z:"
    X11_SETTINGS = 'HKCU\Software\Wine\X11 Driver'
    # These would offer a download, add to the user's menus, or hold a crashed program open.
    SWITCHED_OFF = %w[mscoree mshtml winemenubuilder.exe winedbg.exe].freeze

    class << self
      def environment = variables(Cache.folder("wine") { make_prefix(_1) })

      # The name that a Windows program knows a file by.
      def path(file) = "#{DRIVE}#{File.expand_path(file)}"

      # Yields the name of a new X display. Whatever Wine still runs afterwards is ended.
      def with_display
        IO.popen(%w[Xvfb -displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset], err: File::NULL) do |server|
          yield ":#{server.gets.chomp}"
        ensure
          system(environment, "wineserver", "--kill")
          Process.kill(:TERM, server.pid)
        end
      end

      private

      def variables(folder)
        { "WINEPREFIX" => "#{folder}/prefix", "WINEDEBUG" => "-all", "LOCPATH" => folder, "LC_ALL" => "ja_JP.UTF-8",
          "WINEDLLOVERRIDES" => "#{SWITCHED_OFF.join(",")}=", "DISPLAY" => nil, "WAYLAND_DISPLAY" => nil }
      end

      def make_prefix(folder)
        mkdir_p folder
        sh "localedef", "--inputfile=ja_JP", "--charmap=UTF-8", "#{folder}/ja_JP.UTF-8"
        sh variables(folder), "wineboot", "--init"
        # Xvfb cannot change its mode, and Wine's window then never opens.
        %w[UseXRandR UseXVidMode].each { sh variables(folder), "wine", "reg", "add", X11_SETTINGS, "/v", _1, "/d", "N" }
        sh variables(folder), "wineserver", "--wait"
        add_random_numbers(folder)
      end

      # Rust's standard library imports a DLL that Wine 8 lacks. An older function of Windows does the same work.
      def add_random_numbers(folder)
        File.write("#{folder}/forward.def", "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        library = "#{folder}/prefix/drive_c/windows/system32/bcryptprimitives.dll"
        sh MinGW.tool("gcc"), "-shared", "#{folder}/forward.def", "-o", library
      end
    end
  end
end
