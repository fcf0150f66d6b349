# frozen_string_literal: true

require "rubygems/package"
require "tmpdir"

def rubies = ENV.fetch("RUBIES", RbConfig.ruby).split(File::PATH_SEPARATOR)

def gem_specification = Gem::Specification.load("dxruby_rs.gemspec").dup

def build_gem(specification, folder)
  path = File.expand_path("pkg/#{specification.file_name}")
  mkdir_p "pkg"
  Dir.chdir(folder) { Gem::Package.build(specification, false, false, path) }
end

# Returns the Ruby's version, such as "3.1".
def compile_with(ruby, into)
  version = IO.popen([ruby, "-e", "print RUBY_VERSION[/\\d+\\.\\d+/]"], &:read)
  sh ruby, "-r./ext/dxruby_rs/cargo_build", "-e", "CargoBuild.compile(into: ARGV[0])", "#{into}/#{version}"
  mv CargoBuild.products[0..-2].map { "#{into}/#{version}/#{_1.last}" }, into
  version
end

desc "Build the source gem into pkg/"
task("gems:source") { build_gem(gem_specification, ".") }

desc "Build this platform's precompiled gem into pkg/, for the Rubies whose paths RUBIES lists"
task "gems:platform" do
  Dir.mktmpdir do |stage|
    specification = gem_specification
    specification.files.grep_v(%r{\A(ext/|Cargo)}).each do |file|
      mkdir_p File.dirname("#{stage}/#{file}"), verbose: false
      cp file, "#{stage}/#{file}", preserve: true, verbose: false
    end
    oldest, newest = rubies.map { compile_with(_1, "#{stage}/lib/dxruby_rs") }.minmax
    specification.required_ruby_version = [">= #{oldest}", "< #{newest.succ}.dev"]
    specification.platform = Gem::Platform.local.to_s.sub(/(darwin)-\d+\z/, '\1')
    specification.extensions = []
    specification.files = Dir.glob("**/*", base: stage).select { File.file?("#{stage}/#{_1}") }
    build_gem(specification, stage)
  end
end

desc "Build both gems"
task gems: %w[gems:source gems:platform]
