# frozen_string_literal: true

require "open3"
require "shellwords"
require "tmpdir"
require_relative "scenes"

# Whole frames, beside each peer that loads. A peer that needs another Ruby or load path gets its
# command from BENCH_GOSU, BENCH_SDL2 or BENCH_RUBY2D.
class Frames
  PEERS = { "Blend2D" => "blend2d", "Gosu" => "gosu", "ruby-sdl2" => "sdl2", "Ruby2D" => "ruby2d",
            "cairo" => "cairo" }.freeze
  # The mean difference per channel, of 255, above which a contender did not draw the same picture.
  LIKENESS = 8
  # Each library rounds advances its own way, so the same text drifts apart along a line.
  TEXT_LIKENESS = 24

  def self.report(filter)
    rows = Scenes::ALL.select { _1.name.match?(filter) }.map { |scene| Dir.mktmpdir { new(scene, _1).row } }
    unused = PEERS.keys.select { |peer| rows.all? { _1[peer] == "-" } }
    Table.print("Median ms per frame", rows.map { _1.except(*unused) })
  end

  def initialize(scene, folder)
    @scene = scene
    @folder = folder
    Scenes.write_images(scene, folder)
  end

  def row
    cpu, slowest = time("dxruby", "DXRUBY_RENDERER" => "cpu")
    gpu, = time("dxruby", "DXRUBY_RENDERER" => "gpu")
    peers = PEERS.transform_values { time(_1)&.first }
    times = { "copy of the frame" => copy_time, "cpu" => cpu, "cpu, 99th" => slowest, "gpu" => gpu, **peers }
    { "Scene" => @scene.name, **times.transform_values { _1 ? Table.figure(_1) : "-" },
      "cpu vs best peer" => peers.values.compact.min&.then { format("%.1fx", _1 / cpu) if cpu },
      "Goal" => @scene.goal&.then { "#{_1}x" } }
  end

  private

  def time(library, environment = {})
    ruby = ENV["BENCH_#{library.upcase}"]&.shellsplit || [RbConfig.ruby, "-I#{__dir__}/../lib"]
    output, errors, status = Open3.capture3(environment, *ruby, "#{__dir__}/contender.rb", library,
                                            Scenes::ALL.index(@scene).to_s, @folder)
    warn errors if !status.success? && !errors.empty? && !errors.include?("LoadError")
    output.lines.last.split.map { Float(_1) } if status.success? && same_picture?(library)
  end

  def same_picture?(library)
    samples = take_samples
    @expected ||= samples
    difference = samples.zip(@expected).sum { |a, b| (a - b).abs } / samples.size.to_f
    alike = difference <= (@scene.kind == :text ? TEXT_LIKENESS : LIKENESS)
    warn "#{library} drew another picture of #{@scene.name} (off by #{difference.round(1)})" unless alike
    alike
  end

  def take_samples
    path = Dir[File.join(@folder, "picture.*")].first
    size = [@scene.width, @scene.height]
    image = path.end_with?(".png") ? Image.load(path) : Image.create_from_array(*size, File.binread(path).bytes)
    File.delete(path)
    0.step(size.inject(:*) - 1, 7).flat_map { image[*_1.divmod(@scene.width).reverse].drop(1) }
  end

  def copy_time
    from, to = Array.new(2) { Image.new(@scene.width, @scene.height, C_RED) }
    Operations.nanoseconds(1) { to.copy_rect(0, 0, from) } / 1e6
  end
end
