# frozen_string_literal: true

def on_both_renderers(*command)
  RENDERERS.each { sh({ "DXRUBY_RENDERER" => _1 }, RbConfig.ruby, "-Ilib", *command) }
end

desc "Make resources for FRAMES frames and dispose none; memory must level off"
task(soak: "compile:checked") { on_both_renderers "stress/soak.rb", ENV.fetch("FRAMES", "10000") }

desc "Call the API at random, CALLS times from SEED"
task fuzz: "compile:checked" do
  on_both_renderers "stress/api_fuzzer.rb", ENV.fetch("SEED", "1"), ENV.fetch("CALLS", "1000000")
end

desc "Short forms of soak and fuzz, and the core specs under GC.stress"
task stress: "compile:checked" do
  on_both_renderers "stress/soak.rb", "600"
  on_both_renderers "stress/api_fuzzer.rb", "1", "20000"
  rspec({ "DXRUBY_RENDERER" => "cpu", "GC_STRESS" => "1" }, *%w[spec/render_target_spec.rb spec/sprite_spec.rb])
end
