# frozen_string_literal: true

# Each script runs twice: with no GC, and with a full one at every allocation and compaction at every `collect`.
# What it hands to the gem is otherwise garbage, so a value that the extension fails to mark changes the result.
RSpec.describe "Under GC.stress", :in_empty_folder, :untyped do
  def result_of(script, stress:)
    File.write("script.rb", <<~RUBY)
      def collect = #{stress ? "GC.compact" : "nil"}
      def pixels(image) = Array.new(image.width * image.height) { image[*_1.divmod(image.height)] }
      #{stress ? "GC.stress = true" : "GC.disable"}
      result = begin
        #{script}
      end
      GC.stress = false
      File.binwrite("result", Marshal.dump(result.map { _1.is_a?(Image) ? pixels(_1) : _1 }))
    RUBY
    output_of("load 'script.rb'", env: { "DXRUBY_AUDIO" => "#{stress}.wav" })
    Marshal.load(File.binread("result")) # rubocop:disable Security/MarshalLoad
  end

  def same_result_of(script)
    result_of(script, stress: true).tap { expect(_1).to eq result_of(script, stress: false) }
  end

  it "shaders keep their Core, values and textures" do
    source = effect_source("return tex2D(Other, uv) * float4(tint, 1);", <<~HLSL)
      float3 tint; texture other; sampler Other = sampler_state { Texture = <other>; };
    HLSL
    picture, *values = same_result_of(<<~RUBY)
      make = lambda do
        shader = Shader.new(Shader::Core.new(#{source.dump}, "tint" => :float, other: :texture))
        shader.tint = [1, 0, 1r]
        shader.other = Image.new(1, 1, [200, 100, 50])
        shader.clone
      end
      target = RenderTarget.new(2, 1)
      kept = make.call
      collect
      target.draw_shader(0, 0, Image.new(1, 1), kept).draw_ex(1, 0, Image.new(1, 1), shader: make.call)
      kept.tint = [0, 0, 2**70]
      collect
      [target.to_image, kept.tint, kept.other[0, 0]]
    RUBY
    expect([picture, *values]).to eq [[[255, 200, 0, 50]] * 2, [0, 0, 2**70], [255, 200, 100, 50]]
  end

  it "text keeps its strings and fonts" do
    on_target, on_image, *values = same_result_of(<<~RUBY)
      font = Font.new(12, "No Such " + "Face", weight: 1400r / 2, italic: +"yes").dup
      text = -> { "あA".encode("Shift_JIS") }
      target = RenderTarget.new(24, 26).draw_font(0, 0, text.call, Font.new(12), color: [9, 99, 199])
      target.draw_font_ex(0, 12, text.call, font, edge: true, edge_color: [255, 0, 0], shadow: true)
      image = Image.new(24, 12).draw_font_ex(0, 0, text.call, font)
      collect
      [target.to_image, image, font.fontname, font.weight, font.italic, font.name, font.info(text.call).to_a]
    RUBY
    expect([on_target, on_image].map { _1.uniq.size }).to all be > 2
    expect(values.first(3)).to eq ["No Such Face", 700r, "yes"]
  end

  it "pictures survive being encoded, decoded and cut up" do
    *tiles, seconds = same_result_of(<<~RUBY)
      gif = Image.encode_gif([C_RED, C_BLUE].map { [Image.from_rgba(4, 2, Image.new(4, 2, _1).to_rgba), 1r / 4] })
      frames = Image.load_frames_from_memory(gif)
      collect
      [*frames.flat_map { |image, _| image.resize(2r, 1r, fit: "cover").slice_grid(1, 1) }, frames.map(&:last)]
    RUBY
    expect([tiles.flatten(1), seconds]).to eq [[C_RED, C_RED, C_BLUE, C_BLUE], [0.25, 0.25]]
  end

  it "sounds play on as garbage, and the mix is the same" do
    write_wav("tone.wav", 440, 0.05)
    write_midi("tune.mid", [[0, 0x90, 69, 99], [9, 0x80, 69, 0]])
    same_result_of(<<~RUBY)
      ENV["DXRUBY_SOUNDFONT"] = "builtin"
      Sound.new("tone.wav").dup.set_volume(240r).play
      Sound.load_from_memory(File.binread("tune.mid"), TYPE_MIDI).play
      effect = SoundEffect.new(9, WAVE_SIN) { [880r, 99] }.add(WAVE_TRI) { [220, 50r] }
      effect.dup.play(true)
      collect
      3.times { Window.update }
      [effect.to_a]
    RUBY
    expect(File.binread("true.wav")).to eq(File.binread("false.wav")).and satisfy { _1.unpack("@44s<*").max > 1000 }
  end
end
