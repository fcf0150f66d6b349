# frozen_string_literal: true

require "timeout"

# These count turns rather than time: each long call would take far longer than its Timeout.
RSpec.describe "Long work" do
  def heavy_target
    image = Image.new(1000, 1000, [128, 9, 9, 9])
    RenderTarget.new(1000, 1000).tap { |target| 100_000.times { target.draw_rot(0, 0, image, _1) } }
  end

  def endless_effect
    body = "float s = 0; for (int i = 0; i < n; i++) s += sin(s + uv.x); return s;"
    shader(body, "int n;", n: :int).tap { _1.n = 4000 }
  end

  def interrupted(&work) = expect { Timeout.timeout(0.05, &work) }.to raise_error(Timeout::Error)

  it "ends on Timeout, and leaves its target and the engine usable" do
    target = heavy_target
    interrupted { target.update }
    expect(target.draw_pixel(0, 0, C_RED).to_image[0, 0]).to eq C_RED
  end

  it "ends in the middle of one effect", :once do
    interrupted { RenderTarget.new(4000, 4000).draw_shader(0, 0, Image.new(4000, 4000), endless_effect).update }
  end

  it "ends in the middle of an Image's method", :once do
    interrupted { Image.new(4000, 4000, C_WHITE).effect_image_font(edge: true, edge_width: 60) }
  end

  it "ends in the middle of text, which is then neither painted nor reserved", :once do
    image = Image.new(4000, 2000)
    target = RenderTarget.new(9, 9, C_BLACK)
    interrupted { image.draw_font_ex(0, 0, "鬱薔薇", Font.new(2000), edge: true, edge_width: 60) }
    interrupted { target.draw_font_ex(0, 0, "鬱薔薇", Font.new(2001), edge: true, edge_width: 60) }
    interrupted { target.draw_paragraph(0, 0, "■ภาษาไทย" * 300_000, Font.new(20), width: 99) }
    expect([image.to_rgba.count("^\0"), target.to_image[5, 5]]).to eq [0, C_BLACK]
  end

  it "sets text on several threads as it does on one" do
    card = ->(n) { paragraph("#{n} مرحبا हिन्दी 😀 fine " * 4, noto(14 + n), width: 190, shadow: n.odd?).to_rgba }
    parallel = Array.new(4) { |thread| Thread.new { Array.new(4) { card.call((thread * 4) + _1) } } }.flat_map(&:value)
    expect(parallel).to eq Array.new(16, &card)
  end

  it "lets another thread finish its own picture meanwhile", :once do
    target = heavy_target
    worker = Thread.new { target.update }
    Thread.pass until worker.stop?
    picture = render(640, 480) { |other| 50.times { other.draw_box_fill(0, 0, 639, 479, C_RED) } }
    expect([picture[9, 9], worker.alive?]).to eq [C_RED, true]
  ensure
    worker.kill.join
  end

  it "gives the whole picture after an interruption, and after signals that raise nothing" do
    image = Image.new(500, 500, [3, 200, 100, 50])
    turns = DXRubyRS.renderer == :cpu ? 3000 : 150
    targets = Array.new(2) { RenderTarget.new(500, 500).tap { |it| turns.times { it.draw_rot(0, 0, image, _1) } } }
    interrupted { targets.first.to_image }
    image_then = image.dup
    waiter = Thread.current
    pest = Thread.new { loop { sleep(0.002).then { waiter.wakeup } } }
    whole = targets.last.to_image
    image.fill(C_RED)
    expect(targets.first.to_image.slice(0, 240, 500, 20)).to look_like(whole.slice(0, 240, 500, 20))
    expect(whole[250, 250]).not_to eq image_then[0, 0]
  ensure
    pest&.kill&.join
  end

  it "loses no edit that another thread makes to the same Image", :once do
    image = Image.new(6000, 6000)
    worker = Thread.new { image.draw(0, 0, Image.new(6000, 5999, [128, 255, 0, 0])) }
    marks = 0
    image[marks += 1, 5999] = C_BLUE until worker.join(0.005)
    expect([image[0, 0], (1..marks).map { image[_1, 5999] }.uniq]).to eq [[128, 255, 0, 0], [C_BLUE]]
  end

  it "looks up no class after loading, since other threads would wait on that for ever", :once, :untyped do
    expect(output_of(<<~RUBY)).to eq "[]"
      require "dxruby/dev"
      lookups = []
      Object.define_singleton_method(:const_get) { |name, *rest| super(name, *rest).tap { lookups << name } }
      [Sprite, Vector, Matrix, Sound, SoundEffect, Font, Shader, Shader::Core, DXRubyRS::Path].each(&:allocate)
      target = RenderTarget.new(9, 9)
      target.clip(0, 0, 5, 5) { target.draw_rect(0, 0, 9, 9, fill: DXRubyRS::Gradient.radial(0, 0, 9, %w[red blue])) }
      target.to_image
      p lookups
    RUBY
  end

  it "is finished by a child that was forked in the middle of it", unix: "Windows has no fork" do
    expect(output_of(<<~RUBY)).to eq "true"
      image = Image.new(500, 500, C_RED)
      target = RenderTarget.new(500, 500)
      (DXRubyRS.renderer == :cpu ? 3000 : 200).times { target.draw_rot(0, 0, image, _1) }
      worker = Thread.new { target.update }
      Thread.pass until worker.stop?
      p Process.wait2(fork { exit!(target.to_image[250, 250] == C_RED) }).last.success?
    RUBY
  end
end
