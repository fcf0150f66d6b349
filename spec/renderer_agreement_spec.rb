# frozen_string_literal: true

RSpec.describe "The two renderers", :gpu, :in_empty_folder do
  # Drivers round filtering and blending their own way, and each layer of a picture adds to that.
  { single_draw: { tolerance: 3, outliers: 3 }, picture: { tolerance: 8, outliers: 4 },
    under_cameras: { tolerance: 8, outliers: 4 } }.each do |scene, slack|
    it "agree on random draws: #{scene}" do
      seeds = 1..150
      output_of(<<~RUBY, env: { "DXRUBY_RENDERER" => "cpu" })
        require "#{__dir__}/support/random_scene"
        (#{seeds}).each { RandomScene.new(_1).#{scene}.save("\#{_1}.png") }
      RUBY
      seeds.each do |seed|
        on_cpu = Image.load("#{seed}.png")
        expect(RandomScene.new(seed).public_send(scene)).to look_like(on_cpu, **slack, premultiplied: true)
      end
    end
  end
end
