# frozen_string_literal: true

module Cross
  # A copy of the checkout in tmp/, so that another system's extension does not replace this one's in lib/.
  module Stage
    def self.copy_checkout(name)
      stage = File.expand_path("tmp/#{name}")
      FileUtils.rm_rf(stage)
      FileUtils.mkdir_p(stage)
      FileUtils.cp_r(Dir.children(".") - %w[.git pkg target tmp], stage)
      FileUtils.rm(Dir["#{stage}/lib/dxruby_rs/*.so"])
      stage
    end
  end
end
