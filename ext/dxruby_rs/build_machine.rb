# frozen_string_literal: true

require "open3"
require "rbconfig"
require "tmpdir"

# All that Prerequisites asks of the machine, so that the specs can make one up.
module BuildMachine
  class << self
    def platform = RUBY_PLATFORM
    def variable(name) = ENV.fetch(name, nil)
    def exist?(path) = File.exist?(path)
    def glob(pattern) = Dir.glob(pattern)

    # Nil if the command is missing or fails.
    def output_of(*command, **options)
      output, _errors, status = Open3.capture3(*command, **options)
      output.chomp if status.success?
    rescue SystemCallError
      nil
    end

    def rust_links?
      Dir.mktmpdir { |folder| !output_of("rustc", "-", stdin_data: "fn main() {}", chdir: folder).nil? }
    end
  end
end
