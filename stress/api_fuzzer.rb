# frozen_string_literal: true

# api_fuzzer.rb SEED CALLS calls the whole API at random. It fails on a crash, a panic or an unexpected exception.
ENV["DXRUBY_HEADLESS"] = "1"
require "dxruby/dev"
require "ayame"
require "dxrubyex"
require "dxruby_rs/testing"
require "tmpdir"
require_relative "fuzzer_arguments"

# Random calls on a pool of objects, which the results of the calls renew.
class ApiFuzzer
  include FuzzerArguments

  CLASSES = [Image, RenderTarget, Font, Sprite, Shader, Shader::Core, Sound, SoundEffect, Vector, Matrix, Ayame,
             CollisionBox, CollisionCircle, CollisionPoint, CollisionTriangle,
             DXRubyRS::Path, DXRubyRS::Gradient].freeze
  EXPECTED = [DXRubyError, TypeError, ArgumentError, RangeError, FrozenError, LocalJumpError, NoMethodError,
              EncodingError].freeze
  # These wait, or take minutes with a large but valid number.
  SKIPPED = %i[loop sync octave_perlin_noise].freeze
  SCOPES = %i[transform clip].freeze

  attr_reader :succeeded

  def initialize(seed)
    @random = Random.new(seed)
    @succeeded = 0
    @methods = {}
    @accepted = Hash.new { |known, name| known[name] = [] }
    SoundEffect.new(20) { [440, 99] }.save("a.wav")
    @wav = File.binread("a.wav")
    Image.new(8, 8, C_RED).save("a.png")
    File.write("a.svg", SVG)
    File.binwrite("a.gif", Image.encode_gif([Image.new(8, 8, C_RED)] * 2))
    @core = Shader::Core.new(HLSL, f: :float, t: :texture)
    @objects = fresh_objects
  end

  def step(number)
    disturb(number)
    group = pick([@objects, @objects, @objects, CLASSES, [Window, Window, Input, Input::IME, Collision, Saves]])
    receiver = pick(group)
    name = pick(@methods[receiver.is_a?(Module) ? [receiver] : receiver.class] ||= methods_of(receiver))
    attempt(receiver, name, arguments_for(name))
  end

  private

  def pick(list) = list.sample(random: @random)

  def fresh_objects
    image = Image.new(16, 16, [128, 1, 2, 3])
    [image, *image.slice_tiles(2, 1), RenderTarget.new(24, 24), RenderTarget.new(9, 9), Font.new(12), Shader.new(@core),
     Sprite.new(0, 0, image), Sprite.new(5, 5, image), Sound.load_from_memory(@wav), SoundEffect.new(5) { [99, 99] },
     Vector.new(1, 2, 3), Matrix.rotation_z(9), Ayame.load_from_memory(@wav), DXRubyRS::Path.new(CURVES),
     pick(CLASSES - [Ayame, DXRubyRS::Gradient]).allocate, DXRubyRS::Gradient.linear(0, 0, 9, 9, %w[red tan]),
     CollisionBox.new(image, 0, 0, 9, 9), CollisionCircle.new(nil, 0, 0, 9), CollisionTriangle.new(1, 0, 0, 9, 0, 0, 9)]
  end

  def disturb(number)
    GC.stress = number % 10_000 < 5
    (Window.scale = 1) && Window.resize(32, 32) if (number % 20).zero?
    @objects = fresh_objects + @objects.sample(6, random: @random) if (number % 150).zero?
    GC.compact if (number % 4999).zero?
    DXRubyRS.lose_device if number % 7001 == 7000
  end

  def methods_of(receiver)
    own = receiver.is_a?(Module) ? receiver.singleton_methods : receiver.methods - Object.instance_methods
    (own.grep_v(/[A-Z](?!ange)/) - SKIPPED).sort + (receiver.is_a?(Class) ? %i[new new] : %i[dup ===])
  end

  # Mostly a list that the method has accepted, with one change, so that calls get past their checks.
  def arguments_for(name)
    known = pick(@accepted[name] + KNOWN.fetch(name, [])) if @random.rand(5).positive?
    return Array.new(pick([0, 1, 1, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9])) { value } unless known

    known.map { renewed(_1) }.tap { _1[@random.rand(0.._1.size)] = value if @random.rand(4).positive? }
  end

  def renewed(old)
    return old.transform_values { @random.rand(3).zero? ? value : _1 } if old.is_a?(Hash)

    pick(@objects.grep(old.class)) || old
  end

  def value
    case @random.rand(20)
    when 0..8 then @random.rand(-2..40)
    when 9..12 then pick(@objects)
    when 13 then @objects.grep(pick([Sprite, Image, CollisionBox.superclass]))
    when 14 then Array.new(pick([3, 4])) { @random.rand(256) }
    when 15 then Array.new(3) { [pick(OPTIONS), value] }.to_h
    else pick(ODD).dup
    end
  end

  def draw_on(target)
    draws = methods_of(target).grep(/\Adraw/)
    3.times { pick(draws).then { attempt(target, _1, arguments_for(_1)) } }
  end

  def attempt(receiver, name, arguments)
    result = receiver.public_send(name, *arguments) { SCOPES.include?(name) ? draw_on(receiver) : [value, 99] }
    @objects << result if CLASSES.include?(result.class)
    @accepted[name] = [arguments, *@accepted[name].first(7)]
    @succeeded += 1
  rescue StandardError => e
    return if EXPECTED.any? { e.is_a?(_1) }

    abort "#{[receiver, name, *arguments].inspect.b}: #{e.full_message.b}"
  end
end

seed, calls = ARGV.map { Integer(_1) }
Dir.mktmpdir do |folder|
  Dir.chdir(folder) do
    fuzzer = ApiFuzzer.new(seed)
    calls.times { fuzzer.step(_1) }
    puts "#{DXRubyRS.renderer}, seed #{seed}: #{calls} calls, of which #{fuzzer.succeeded} were accepted"
  end
end
