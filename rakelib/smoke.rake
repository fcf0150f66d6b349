# frozen_string_literal: true

# Yields a way to run the command `ruby` in an empty folder with no gems. Then the README's first example must draw.
def smoke_test(ruby, *launcher, environment: {}, drive: "")
  example = File.read("README.md", encoding: "UTF-8")[/^```ruby\n(.*?)^```/m, 1]
  Dir.mktmpdir do |parent|
    folder = mkdir_p("#{parent}/ゲームの 表").first
    variables = environment.merge("GEM_HOME" => "#{drive}#{folder}/gems", "RUBYLIB" => nil,
                                  "CARGO_TARGET_DIR" => CargoBuild.default_target_dir)
    run = ->(*words) { sh(variables, *ruby, *words, chdir: folder) }
    File.write("#{folder}/first.rb", example)
    yield run, folder
    run.call(*launcher, "first.rb", *%w[--headless --frames 10 --screenshot first.png])
    run.call(*launcher, File.expand_path("spec/fixtures/check_install.rb"))
  end
end

# Compiled dependencies are shared with the checkout, which saves minutes. Our own crates must not be: cargo would
# take one copy's build for the other's.
def with_own_crates_cleaned
  clean = %w[cargo clean --release --workspace --quiet]
  sh(*clean)
  yield
ensure
  sh(*clean)
end

def smoke_test_gem(ruby, file)
  install = ["-rrubygems/gem_runner", "-e", "Gem::GemRunner.new.run(ARGV)", "install", "--local", "--no-document",
             "--install-dir", "gems", "--bindir", "gems/bin"]
  smoke_test(ruby, "gems/bin/dxruby") { |run| run.call(*install, File.expand_path(file)) }
end

desc "Install the source gem in an empty folder, and draw with it"
task "smoke:source" => "gems:source" do
  with_own_crates_cleaned { smoke_test_gem(RbConfig.ruby, "pkg/#{gem_specification.file_name}") }
end

desc "Install the precompiled gem in pkg/ for each of RUBIES, and draw with it"
task "smoke:platform" do
  file = Dir["pkg/#{gem_specification.full_name}-*.gem"].first or abort "run rake gems:platform first"
  rubies.each { smoke_test_gem(_1, file) }
end

desc "Install the last commit through Bundler, and draw with it"
task "smoke:git" do
  bundle = Gem.bin_path("bundler", "bundle")
  smoke_test(RbConfig.ruby, bundle, "exec", "dxruby") do |run, folder|
    File.write("#{folder}/Gemfile", "gem 'dxruby_rs', git: #{Dir.pwd.inspect}\n")
    with_own_crates_cleaned { run.call(bundle, "install") }
  end
end

desc "Try all three ways to install"
task smoke: %w[smoke:source smoke:git smoke:platform]
