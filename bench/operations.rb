# frozen_string_literal: true

require "tmpdir"

# Single operations, each beside a baseline that does no more than it must.
class Operations
  # The median time of the block, divided by `count`.
  def self.nanoseconds(count, seconds: 0.2)
    clock = -> { Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond) }
    times = []
    finish = clock.call + (seconds * 1e9)
    until (start = clock.call) > finish && times.size >= 5
      yield
      times << (clock.call - start)
    end
    times.sort[times.size / 2].fdiv(count)
  end

  # Each topic has a process of its own, so that its peers, threads and garbage slow no other.
  def self.report(filter)
    Dir[File.join(__dir__, "operations/*.rb")].each do |file|
      $stdout.flush
      _, status = Process.wait2(fork { report_topic(file, filter) })
      abort "#{file} failed" unless status.success?
    end
  end

  def self.report_topic(file, filter)
    topic = new(filter)
    Dir.mktmpdir { |folder| Dir.chdir(folder) { topic.instance_eval(File.read(file), file) } }
    Table.print("Operations: #{File.basename(file, ".rb")}", topic.rows)
  end

  attr_reader :rows

  def initialize(filter)
    @filter = filter
    @rows = []
  end

  # `baseline` is a name and a callable; `original` is DXRuby 1.4.7's time in ns on the reference machine.
  def time(name, baseline, count: 1, original: nil, &block)
    return unless name.match?(@filter)

    objects = objects_in(block) / count
    ours, base = [block, baseline.last].map { self.class.nanoseconds(count, &_1) }
    @rows << { "Operation" => name, "Time" => duration(ours), "Objects" => objects,
               "Baseline" => "#{duration(base)} #{baseline.first}",
               "DXRuby 1.4.7" => original && "#{duration(original)} (#{(original / ours).round(1)}x)" }
  end

  # Times `code`, a call on `receiver` that may use i, xs, ys, zs and things, beside the same call of an empty C method.
  def time_call(name, receiver, code, things = [], original: nil)
    count = 10_000
    random = Random.new(1)
    inputs = [*[600, 440, 9].map { |limit| Array.new(count) { random.rand(limit) } }, things.cycle.first(count)]
    loops = [[receiver, code], [empty_methods, code.sub(/\A[\w\[\]=?]+/, "empty")]].map do |object, call|
      body = eval(<<~RUBY, binding, __FILE__, __LINE__ + 1) # rubocop:disable Security/Eval
        # ->(it, xs, ys, zs, things) { i = -1; it.draw(xs[i], ys[i], things[i]) while (i += 1) < 10000 }
        ->(it, xs, ys, zs, things) { i = -1; it.#{call} while (i += 1) < #{count} }
      RUBY
      -> { body.call(object, *inputs).then { receiver.discard if receiver.respond_to?(:discard) } }
    end
    time(name, ["empty C method", loops.last], count:, original:, &loops.first)
  end

  private

  def objects_in(block)
    block.call
    before = GC.stat(:total_allocated_objects)
    block.call
    GC.stat(:total_allocated_objects) - before
  end

  def duration(nanoseconds)
    unit, size = { "ms" => 1e6, "us" => 1e3, "ns" => 0 }.find { |_, least| nanoseconds >= least }
    "#{Table.figure(nanoseconds / [size, 1].max)} #{unit}"
  end

  def empty_methods
    return EmptyMethod.new if defined?(EmptyMethod)

    library = File.expand_path("empty_method.#{RbConfig::CONFIG["DLEXT"]}")
    headers = RbConfig::CONFIG.values_at("rubyhdrdir", "rubyarchhdrdir").map { "-I#{_1}" }
    system("cc", "-O2", "-shared", "-fPIC", *headers, "#{__dir__}/empty_method.c", "-o", library, exception: true)
    require library
    EmptyMethod.new
  end
end
