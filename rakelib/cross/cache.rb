# frozen_string_literal: true

module Cross
  # Toolchains are kept outside the checkout, a folder for each. Delete a folder to have it made again.
  module Cache
    extend Rake::FileUtilsExt

    ROOT = File.join(ENV.fetch("XDG_CACHE_HOME") { File.expand_path("~/.cache") }, "dxruby_rs")

    class << self
      # The folder of that name. The block fills it, unless it has done so to the end before.
      def folder(name)
        path = File.join(ROOT, name)
        alone(path) do
          next if File.exist?("#{path}/.complete")

          FileUtils.rm_rf(path)
          yield path
          FileUtils.touch("#{path}/.complete")
        end
        path
      end

      def install_conda(folder, *packages)
        sh(*%w[micromamba create --yes --quiet --override-channels --channel conda-forge --prefix], folder, *packages)
      end

      private

      def alone(path)
        FileUtils.mkdir_p(ROOT)
        File.open("#{path}.lock", "w") do |lock|
          lock.flock(File::LOCK_EX)
          yield
        end
      end
    end
  end
end
