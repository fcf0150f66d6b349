# frozen_string_literal: true

require "fileutils"

# Running the `dxruby` command in the current folder.
module TheCommand
  # Output, errors and status.
  def dxruby(*words, **options) = run_ruby("#{Scripts::ROOT}/exe/dxruby", *words, **options)

  def dxruby_on(script, *words, **options)
    File.binwrite("game.rb", script)
    dxruby("game.rb", *words, **options)
  end

  # What a game that must succeed prints.
  def play(script, *words)
    output, errors, status = dxruby_on(script, *words)
    raise errors unless status.success?

    output
  end

  def failure(errors) = ["", errors, having_attributes(exitstatus: 1)]

  def write(files)
    files.each do |path, bytes|
      FileUtils.mkdir_p(File.dirname(path))
      File.binwrite(path, bytes)
    end
  end
end
