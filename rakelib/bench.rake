# frozen_string_literal: true

desc "Time the frames and operations whose names match ONLY, beside the peers that load"
task bench: :compile do
  ruby "-Ilib", "bench/run.rb", ENV.fetch("ONLY", "")
end
