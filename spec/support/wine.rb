# frozen_string_literal: true

require "fileutils"
require_relative "scripts"
require_relative "tools"

if Tools::WINE
  # Loading RubyGems takes most of the time of each Ruby that a spec starts.
  ENV["RUBYOPT"] = "--disable-gems -rrbconfig"

  # Wine offers OpenGL too, and its Direct3D 12 cannot compile shaders.
  ENV["WGPU_BACKEND"] ||= "vulkan"

  # The specs' fonts become the user's own. They are copied, since Wine would delete through a link.
  profile = ENV["USERPROFILE"] = Dir.mktmpdir("profile", "#{Tools::LINUX_ROOT}/tmp")
  windows_folder = FileUtils.mkdir_p("#{profile}/AppData/Local/Microsoft/Windows").first
  Tools.run("cp", "-RL", "/usr/share/fonts", "#{windows_folder.delete_prefix(Tools::LINUX_ROOT)}/Fonts")
  # The fonts are still open at the end, so Windows would not remove them.
  RSpec.configure { _1.after(:suite) { Tools.run("rm", "-r", profile.delete_prefix(Tools::LINUX_ROOT)) } }
end
