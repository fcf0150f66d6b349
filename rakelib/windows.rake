# frozen_string_literal: true

require_relative "cross/stage"
require_relative "cross/windows_ruby"
require_relative "cross/wine"

def windows_ruby = Cross::WindowsRuby.new(ENV.fetch("WINDOWS_RUBY", "3.1"))

def rspec_under_wine(renderer, *arguments)
  Cross::Wine.with_display do |display|
    libraries = test_library_paths.map { Cross::Wine.path(_1) }.join(";")
    variables = { "DXRUBY_RENDERER" => renderer, "DISPLAY" => display, "RUBYLIB" => libraries }
    ruby = ["wine", windows_ruby.program]
    rspec(Cross::Wine.environment.merge(variables), *arguments, ruby:, chdir: "tmp/windows")
  end
end

task("windows:setup") { sh "bin/setup", "windows" }

desc "Cross-compile the extension into a copy of the checkout, tmp/windows"
task "windows:compile" => "windows:setup" do
  stage = Cross::Stage.copy_checkout("windows")
  windows_ruby.compile_extension(into: "#{stage}/lib/dxruby_rs", checked: true)
end

desc "Run the specs on a Windows Ruby under Wine, on cpu and on Vulkan; WINDOWS_RUBY picks its version"
task "windows:spec" => "windows:compile" do
  RENDERERS.each { rspec_under_wine(_1, "spec") }
end

desc "Run those of them that open no window, on cpu"
task "windows:spec:headless" => "windows:compile" do
  rspec_under_wine("cpu", *%w[--tag ~window spec])
end

# The Right key must move the ship of the README's first example to the right.
def play_under_wine(run, folder, display)
  File.write("#{folder}/played.rb", File.read("#{folder}/first.rb", encoding: "UTF-8").sub(/^end\n\z/, <<~RUBY))
      File.write("open", "") unless File.exist?("open")
      break if ship.x > 400 || Window.running_time > 60_000
    end
    abort "the ship did not move" unless ship.x > 400
  RUBY
  player = Thread.new do
    sleep 0.1 until File.exist?("#{folder}/open")
    sh({ "DISPLAY" => display }, *%w[xdotool mousemove 300 300 click 1 keydown Right])
  end
  run.call("gems/bin/dxruby", "played.rb")
ensure
  player&.kill
end

def windows_gem_versions = ENV["WINDOWS_RUBY"]&.split || Cross::WindowsRuby::SOURCES.keys

task "windows:gem:build" => "windows:setup" do
  build_precompiled_gem("x64-mingw-ucrt", windows_gem_versions) do |version, folder|
    Cross::WindowsRuby.new(version).compile_extension(into: folder, profile: "gem")
  end
end

task "windows:gem:play" do
  installing = ["rakelib/cross/install_gem.rb", "pkg/#{gem_specification.full_name}-x64-mingw-ucrt.gem"]
  windows_gem_versions.each do |version|
    Cross::Wine.with_display do |display|
      ruby = ["wine", Cross::WindowsRuby.new(version).program]
      environment = Cross::Wine.environment.merge("DISPLAY" => display)
      smoke_test(ruby, "gems/bin/dxruby", environment:, drive: Cross::Wine::DRIVE) do |run, folder|
        run.call(*installing.map { Cross::Wine.path(_1) })
        play_under_wine(run, folder, display)
      end
    end
  end
end

desc "Build the precompiled gem for Windows into pkg/, and play it under Wine; WINDOWS_RUBY may list fewer versions"
task "windows:gem" => %w[windows:gem:build windows:gem:play]
