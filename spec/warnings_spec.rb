# frozen_string_literal: true

RSpec.describe "Warnings", :in_empty_folder, :once, :untyped do
  include TheCommand

  let(:set_up) do
    source = effect_source("return g_level;", "float g_level;").sub("technique", "technique Glow")
    "require 'dxruby'; image = Image.new(8, 8); target = RenderTarget.new(8, 8); font = Font.new(9); " \
      "sprite = Sprite.new(0, 0, image); source = #{source.dump}; core = Shader::Core.new(source, g_level: :float)\n"
  end

  mistakes = {
    "Window.draw_ex(0, 0, image, angel: 45)" => /draw_ex ignores the option :angel; did you mean angle:/,
    "target.drawEx(0, 0, image, 'angle' => 45)" => /"angle"; write it as a Symbol/,
    "target.draw_ex(0, 0, image, scale: 2, rotate: 1)" => /scale_x: and scale_y:.*did you mean angle:/,
    "target.draw_font(0, 0, 'a', font, edge: true)" => /draw_font ignores the option :edge; draw_font_ex takes it/,
    "target.draw_font(0, 0, 'a', font, weight: true)" => /Font.new takes it/,
    "target.draw_font_ex(0, 0, 'a', font, colour: C_RED)" => /did you mean color:/,
    "target.draw_morph(0, 0, 1, 0, 1, 1, 0, 1, image, angle: 5)" => /draw_morph ignores the option :angle/,
    "image.draw_font_ex(0, 0, 'a', font, alpha: 5)" => /Image#draw_font_ex ignores the option :alpha/,
    "Font.new(9, '', bold: true)" => /did you mean weight:/,
    "target.draw_ex(0, 0, image, blend: 'add')" => /blend "add" is unknown.*did you mean :add\?/,
    "sprite.blend = :additive" => /did you mean :add/,
    "target.draw_alpha(0, 0, image, 256)" => /alpha runs from 0 to 255, so 256 wraps around to 0/,
    "sprite.alpha = -1; sprite.draw" => /-1 wraps around to 255/,
    "image.fill([300, 400, 0])" => /channel.*300 wraps around to 44/,
    "Font.new(9, 'Ume Gothc')" => /no font named "Ume Gothc".*did you mean "Ume Gothic"/,
    "Shader.new(core, 'Glwo')" => /no technique "Glwo".*Glow/,
    "Shader.new(core).technique = :glow" => /did you mean "Glow"/,
    "Shader::Core.new(source, g_levl: :float)" => /no parameter "g_levl".*did you mean "g_level"/,
    "image.slice_tiles(16, 16)" => /8x8 image into 16 columns/,
    "Window.draw_line(0, 0, 1, 1, [1.0, 0.5, 0])" => /did you mean \[255, 128, 0\]/,
    "target.draw_ex(0, 0, image, alpha: 0.5)" => /did you mean 128/
  }

  def game(*lines) = "#{set_up}Window.loop do\n#{lines.join("\n")}\nend\n"
  def warnings(script, *words) = dxruby_on(script, "--frames", "3", *words)[1].lines.grep(/warning/)

  [[], ["--watch"]].each do |flags|
    it "name each mistake once, at its own line, under `dxruby #{flags.join}`" do
      expected = mistakes.values.map.with_index(3) { |words, line| /game.rb:#{line}: warning: .*#{words}/ }
      expect(warnings(game(*mistakes.keys), *flags)).to match expected
    end
  end

  it "come under `ruby -w`, but not under plain Ruby or --compat" do
    script = game("image.fill([300, 0, 0])", "image.fill([300, 0, 0])", "break")
    expect(warnings(script, "--compat")).to be_empty
    expect([run_ruby("game.rb"), run_ruby("-w", "game.rb")].map { _1[1].scan(/:(\d): warning: each/) })
      .to eq [[], [%w[3], %w[4]]]
  end

  it "take font names in Shift_JIS under `ruby -Ks`" do
    script = "#!ruby -Ks\nrequire 'dxruby'\nFont.new(9, 'ＭＳ 明朝')\nFont.new(9, '無名')\n".encode("Windows-31J")
    _, errors, status = dxruby_on(script)
    expect([errors.b.scan(/:(\d): warning: there is no font/), status]).to match [[%w[4]], be_success]
  end

  it "leave correct lines alone" do
    expect(warnings(game(<<~RUBY))).to be_empty
      Window.draw_ex(0, 0, image, sprite.param_hash)
      Window.draw_font(0, 0, "a", font, sprite.param_hash.merge(edge: false))
      Window.draw_ex(0, 0, image, blend: :alpha, scalex: 2, alpha: 255.9, tint: [300, 0, 0])
      0.step(9, 0.5) { |level| image.fill([level, level, level]) && Window.draw_alpha(0, 0, image, level) }
      ["", "ume gothic", "梅Pゴシック", "ＭＳ Ｐゴシック", "ＭＳ 明朝".encode("Windows-31J")].each { Font.new(9, _1) }
      Shader.new(core, "Glow").technique = nil
      Sprite.new(0, 0, image).alpha = -5
      image.slice_tiles(8, 8)
    RUBY
  end

  it "point at the first draw of a program that shows no frame" do
    drawing = "#{set_up}Sprite.draw([sprite])\nWindow.draw(0, 0, image)\n"
    expect(warnings(drawing)).to match [/game.rb:2: warning: .*Window.loop/]
    ["Window.loop { break }", "Window.update", "raise 'early'"].each { expect(warnings(drawing + _1)).to be_empty }
  end

  it "run no Ruby when a mistake repeats" do
    expect(play(set_up + <<~RUBY).to_i).to be < 10
      options = { angel: 1, alpha: 300, blend: :ad }
      counts = Array.new(2) do
        1000.times { target.draw_ex(0, 0, image, options) }
        GC.stat(:total_allocated_objects)
      end
      p counts[1] - counts[0]
    RUBY
  end

  it "have `inspect` to show a picture's size" do
    stub_const("Tile", Class.new(Image) { def width = :wide })
    tile = Tile.new(3, 2).tap { _1.instance_variable_set(:@own, _1) }
    expect([Image.new(32, 16), RenderTarget.new(4, 5), tile, RenderTarget.new(1, 1).tap(&:dispose)].map(&:inspect))
      .to eq ["#<DXRuby::Image 32x16>", "#<DXRuby::RenderTarget 4x5>", "#<Tile 3x2 @own=#<Tile 3x2 ...>>",
              "#<DXRuby::RenderTarget disposed>"]
  end
end
