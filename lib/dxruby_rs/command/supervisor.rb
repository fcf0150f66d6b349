# frozen_string_literal: true

require_relative "../disk"

module DXRubyRS
  module Command
    # Restarts a game on Windows, where `exec` leaves the old process waiting, with its window, sound and open files.
    #
    # The command stays, as the game's parent. A game that wants a restart leaves its successor's command line in a
    # file, and exits.
    module Supervisor
      class << self
        # In the command. The block is given that file's path, and returns the first command line.
        def run
          require "tmpdir"
          # Ctrl-C reaches the game too, which decides what follows.
          trap("INT") { nil }
          Dir.mktmpdir("dxruby") do |folder|
            request = File.join(folder, "restart")
            command_line = yield request
            while command_line
              _, status = Process.wait2(spawn(*command_line))
              command_line = take(request)
            end
            exit status.exitstatus || false
          end
        end

        # In the game.
        def restart(request, command_line)
          Disk.binwrite(request, Marshal.dump(command_line))
          exit!(true)
        end

        private

        def take(request)
          return unless Disk.exist?(request)

          Marshal.load(Disk.binread(request)).tap { Disk.delete(request) } # rubocop:disable Security/MarshalLoad
        end
      end
    end
  end
end
