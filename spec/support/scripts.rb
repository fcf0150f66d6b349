# frozen_string_literal: true

require "open3"

# Running Ruby in a process of its own.
module Scripts
  ROOT = File.expand_path("../..", __dir__)
  SECONDS = 120

  # Windows would take the script of `-e` in its code page.
  def self.ruby_command(*arguments)
    has_wide_script = arguments.include?("-e") && !arguments.all?(&:ascii_only?)
    [RbConfig.ruby, "-I#{ROOT}/lib", *("-Ku" if Gem.win_platform? && has_wide_script), *arguments]
  end

  # Output, errors and status. A hang becomes a failure.
  def run_ruby(*arguments, env: {}, **options)
    Open3.popen3(env, *Scripts.ruby_command(*arguments), **options) do |input, *streams, process|
      input.close
      readers = streams.map { |stream| Thread.new { stream.read.force_encoding(Encoding::UTF_8) } }
      Process.kill(:KILL, process.pid) unless process.join(SECONDS)
      [*readers.map(&:value), process.value]
    end
  end

  # What a script that must succeed prints.
  def output_of(script, **options)
    output, errors, status = run_ruby("-e", "require 'dxruby'", "-e", script, **options)
    raise "the script failed (#{status}):\n#{errors}" unless status.success?

    output.chomp
  end
end
