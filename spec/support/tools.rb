# frozen_string_literal: true

require "open3"
require "shellwords"
require "timeout"
require "tmpdir"

# Running outside programs, such as ImageMagick and SoX. Under Wine they are those of the Linux below it.
module Tools
  WINE = Gem.win_platform? && ENV.key?("WINECONFIGDIR")
  # Where Wine shows that Linux's files.
  LINUX_ROOT = WINE ? "Z:" : ""

  class << self
    # The bytes that a program prints. It must succeed.
    def run(*words, input: "", env: {})
      words = words.map(&:to_s)
      output, errors, succeeded = WINE ? run_below_wine(words, input, env) : run_here(words, input, env)
      succeeded ? output : raise("#{words.join(" ")}: #{errors}")
    end

    private

    def run_here(words, input, env)
      output, errors, status = Open3.capture3(env, *words, stdin_data: input, binmode: true)
      [output, errors, status.success?]
    end

    # Wine can start a Linux program in the current folder, but neither pipe to it nor wait for it. So files do both.
    def run_below_wine(words, input, env)
      Dir.mktmpdir("tool", "#{LINUX_ROOT}/tmp") do |folder|
        File.binwrite("#{folder}/input", input)
        File.binwrite("#{folder}/script", <<~SH)
          at=${0%/*}
          #{["env", *env.compact.map { _1.join("=") }, *words].shelljoin} <$at/input >$at/output 2>$at/errors
          echo $? >$at/draft && mv $at/draft $at/status
        SH
        spawn("#{LINUX_ROOT}/bin/sh", "#{folder.delete_prefix(LINUX_ROOT)}/script")
        Timeout.timeout(Scripts::SECONDS) { sleep 0.005 until File.exist?("#{folder}/status") }
        output, errors, status = %w[output errors status].map { File.binread("#{folder}/#{_1}") }
        [output, errors, status == "0\n"]
      end
    end
  end
end
