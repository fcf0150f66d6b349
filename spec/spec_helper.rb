# frozen_string_literal: true

ENV["DXRUBY_HEADLESS"] = "1"
# Scripts with Japanese in them are passed to `ruby -e`.
ENV["LC_ALL"] = "C.UTF-8"

require "dxruby_rs"
require "tmpdir"
# No game that a spec runs may reach the saves of whoever runs it.
saves = ENV["XDG_DATA_HOME"] = ENV["APPDATA"] = Dir.mktmpdir
RSpec.configure { _1.after(:suite) { FileUtils.remove_entry(saves) } }
Dir[File.join(__dir__, "support/*.rb")].each { require _1 }

RSpec.configure do |config|
  config.include Effects
  config.include PictureFiles
  config.include Pictures
  config.include Scripts
  config.include Sounds
  config.extend PictureFiles
  config.disable_monkey_patching!
  config.fail_if_no_examples = true
  config.order = :random
  config.filter_run_excluding :gpu unless DXRubyRS.renderer == :gpu
  # What does not depend on the renderer, or tries both itself, runs in one of the two rounds.
  config.filter_run_excluding :once if DXRubyRS.renderer == :gpu
  # The tag's value says why an example cannot run on Windows.
  config.define_derived_metadata(:unix) { _1[:skip] = _1[:unix] } if Gem.win_platform?

  if ENV["GC_STRESS"]
    # Minor collections only: a full one at every allocation would take hours.
    config.before { GC.stress = 1 }
    config.after { GC.stress = false }
  end

  config.around(:each, :in_empty_folder) { |example| Dir.mktmpdir { |folder| Dir.chdir(folder) { example.run } } }
end
