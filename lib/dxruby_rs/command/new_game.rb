# frozen_string_literal: true

require "fileutils"

module DXRubyRS
  module Command
    # Copies the template game.
    module NewGame
      def self.make(folder)
        Command.refuse "#{folder} exists already" if File.exist?(folder)
        FileUtils.mkdir_p(folder)
        FileUtils.cp_r(File.join(__dir__, "template/."), folder)
        puts "Made #{folder}. In that folder, `dxruby --watch main.rb` plays it and `rspec` tests it."
      end
    end
  end
end
