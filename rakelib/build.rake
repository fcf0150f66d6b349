# frozen_string_literal: true

desc "Compile the extension into lib/"
task :compile do
  CargoBuild.compile(into: "lib/dxruby_rs")
end
