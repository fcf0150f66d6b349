# frozen_string_literal: true

require "rubygems/package"
require "tmpdir"
require_relative "cross/imports"

def rubies = ENV.fetch("RUBIES", RbConfig.ruby).split(File::PATH_SEPARATOR)

def gem_specification = Gem::Specification.load("dxruby_rs.gemspec").dup

def build_gem(specification, folder)
  path = File.expand_path("pkg/#{specification.file_name}")
  mkdir_p "pkg"
  Dir.chdir(folder) { Gem::Package.build(specification, false, false, path) }
end

def copy_files_for_precompiled_gem(stage)
  gem_specification.files.grep_v(%r{\A(ext/|Cargo)}).each do |file|
    mkdir_p File.dirname("#{stage}/#{file}"), verbose: false
    cp file, "#{stage}/#{file}", preserve: true, verbose: false
  end
end

def precompiled_specification(platform, versions, stage)
  gem_specification.tap do |specification|
    specification.required_ruby_version = [">= #{versions.min}", "< #{versions.max.succ}.dev"]
    specification.platform = platform
    specification.extensions = []
    specification.files = Dir.glob("**/*", base: stage).select { File.file?("#{stage}/#{_1}") }
  end
end

# The block compiles for one of the `versions` of Ruby, such as "3.1", into a folder.
def build_precompiled_gem(platform, versions)
  Dir.mktmpdir do |stage|
    copy_files_for_precompiled_gem(stage)
    versions.each do |version|
      folder = "#{stage}/lib/dxruby_rs/#{version}"
      yield version, folder
      # The libraries for devices know no Ruby, so one copy serves all.
      mv Dir["#{folder}/*"].reject { File.basename(_1, ".*") == "dxruby_rs" }, File.dirname(folder)
    end
    build_gem(precompiled_specification(platform, versions, stage), stage)
  end
end

desc "Build the source gem into pkg/"
task("gems:source") { build_gem(gem_specification, ".") }

desc "Build this platform's precompiled gem into pkg/, for the Rubies whose paths RUBIES lists"
task "gems:platform" do
  abort "A precompiled gem needs sound and pads. Run: bin/setup" if CargoBuild::PREREQUISITES.devices_left_out.any?
  programs = rubies.to_h { [IO.popen([_1, "-e", "print RUBY_VERSION[/\\d+\\.\\d+/]"], &:read), _1] }
  build_precompiled_gem(Gem::Platform.local.to_s.sub(/(darwin)-\d+\z/, '\1'), programs.keys) do |version, folder|
    sh programs[version], "-r./ext/dxruby_rs/cargo_build",
       "-e", "CargoBuild.compile(into: ARGV[0], profile: 'gem')", folder
    Cross::Imports.check(folder) if Gem.win_platform?
  end
end

desc "Build both gems"
task gems: %w[gems:source gems:platform]
