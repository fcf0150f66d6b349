# frozen_string_literal: true

require_relative "reference_pages"

desc "Write docs/reference from sig/"
task :reference do
  mkdir_p "docs/reference"
  Reference.pages.each { |path, text| File.write(path, text) }
end
