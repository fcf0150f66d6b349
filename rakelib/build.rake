# frozen_string_literal: true

desc "Compile the extension into lib/"
task :compile do
  CargoBuild.compile(into: "lib/dxruby_rs")
end

desc "Compile it with overflow checks, as the specs and the stress runs want it"
task "compile:checked" do
  CargoBuild.compile(into: "lib/dxruby_rs", checked: true)
end
