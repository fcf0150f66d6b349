# frozen_string_literal: true

RSpec.describe "Pictures at their limits", :in_empty_folder, :once do
  # Runs `script` with that many more megabytes, and ten seconds of processor time, where a process can be held to
  # that. `attempt` prints each outcome.
  def outcomes_under_cap(script, megabytes:, setup: "")
    output_of(<<~RUBY, env: { "MALLOC_ARENA_MAX" => "1" }).lines(chomp: true)
      def attempt
        yield
        puts "done"
      rescue DXRubyError => e
        puts e.message
      end
      #{setup}
      if Process.respond_to?(:setrlimit)
        Process.setrlimit(:AS, (File.read("/proc/self/status")[/VmSize:\\s*(\\d+)/, 1].to_i << 10) + (#{megabytes} << 20))
        Process.setrlimit(:CPU, Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID).ceil + 10)
      end
      #{script}
    RUBY
  end

  # `files` has a file and the message that it must get under each name.
  def expect_refusals(files, loader = "load")
    files.each { |name, (bytes, _)| File.binwrite(name, bytes) }
    outcomes = outcomes_under_cap("#{files.keys}.each { |name| attempt { Image.#{loader}(name) } }", megabytes: 400)
    expect(files.keys.zip(outcomes).to_h).to match files.transform_values(&:last)
  end

  # Twelve levels, each of which the block makes from its number.
  def levels(&) = (1..12).map(&).join

  it "refuses a small file that claims a huge picture" do
    too_many = /number of pixels must be from 1 to 268435456|width and height must be from 1/
    jpeg = lambda do |side|
      Image.new(8, 8).encode(:jpeg).tap { _1[_1.index("\xff\xc0".b) + 5, 4] = [side, side].pack("nn") }
    end
    webp = Image.new(1, 1).encode(:webp)[12..]
    lossy = Image.new(1, 1, C_RED).encode(:webp, quality: 9)[12..].tap { _1[14, 4] = [16_383, 16_383].pack("vv") }
    files = {
      "webp frame" => [extended_webp(1, 1, 0, lossy), /larger than the whole/],
      "png" => [png(30_000, 30_000, "\0"), too_many], "wide png" => [png((2**31) - 1, 1, ""), too_many],
      "jpeg" => [jpeg[30_000], too_many], "short jpeg" => [jpeg[16_000], /ends before its last pixel/],
      "gif" => [gif(30_000, 30_000, 1), too_many],
      "gif frame" => [gif(1, 1, 1, frame_side: 65_535), /larger than the whole/],
      "bmp" => [bmp(30_000, -30_000, 32, ""), too_many],
      "short bmp" => [bmp(16_000, 16_000, 32, ""), /ends before its last pixel/],
      "dds" => [dds(30_000, 30_000, [4, "DXT1".unpack1("V"), 0, 0, 0, 0, 0], ""), too_many],
      "tga" => [[2, 30_000, 30_000, 32, 8].pack("x2Cx9vvCC"), too_many],
      "ppm" => ["P6 30000 30000 255 ", too_many], "pfm" => ["PF 30000 30000 1 ", too_many],
      "webp" => [extended_webp(30_000, 30_000, 0, webp), too_many],
      "svg" => [svg("", 'width="30000" height="30000"'), too_many]
    }
    expect_refusals(files)
  end

  it "refuses too many frames before it decodes one" do
    apng = ->(side, count) { png(side, side, "\0", png_chunk("acTL", [count, 0].pack("NN"))) }
    files = {
      "many" => [gif(1, 1, 5000), /number of frames must be from 1 to 1024/],
      "large" => [gif(1000, 1000, 500), /pixels in all the frames/],
      "many png" => [apng[1, 5000], /number of frames/],
      "large png" => [apng[1000, 500], /pixels in all the frames/]
    }
    expect_refusals(files, "load_frames")
  end

  it "refuses frames that would not fit in memory", unix: "Windows has no rlimit" do
    expect_refusals({ "past the memory" => [gif(1000, 1000, 200), /not enough memory/] }, "load_frames")
  end

  it "refuses an SVG that nests or expands without end" do
    expands = /that an SVG expands to/
    rect = ->(attributes) { %(<rect width="20" height="20" #{attributes}/>) }
    laughs = levels { %(<!ENTITY e#{_1} "#{"&e#{_1 - 1};" * 9}">) }
    marker = ->(id) { %(<marker id="m#{id}"><path d="M0 0#{" 1 1" * 30}" marker-mid="url(#m#{id - 1})"/></marker>) }
    pattern = ->(id) { %(<pattern id="p#{id}" fill="url(#p#{id - 1})">#{rect[""] * 9}</pattern>) }
    mask = ->(id) { %(<mask id="m#{id}">#{rect["class='m#{id}'"] * 9}</mask>) }
    style = levels { %(<style>.m#{_1} { mask: url("#m#{_1 - 1}") }</style>) }
    files = {
      "groups" => [svg("#{"<g>" * 100_000}#{"</g>" * 100_000}"), /nesting of an SVG/],
      "chain" => [svg(Array.new(9000) { %(<clipPath id="c#{_1}" clip-path="url(#c#{_1 + 1})"/>) }.join), /nesting/],
      "entities" => [%(<!DOCTYPE svg [<!ENTITY e0 "ha">#{laughs}]>#{svg("<text>&e12;</text>")}), /entity/],
      "long entity" => [%(<!DOCTYPE svg [<!ENTITY e "#{"a" * 99_999}">]>#{svg("&e;" * 99_999)}), expands],
      "use" => [svg(levels { %(<g id="g#{_1}">#{%(<use href="#g#{_1 - 1}"/>) * 9}</g>) }), expands],
      "long path" => [svg(%(<path id="p" d="M0 0#{" 1 1" * 99_999}"/>#{'<use xlink:href="#p"/>' * 9999})), expands],
      "markers" => [svg(levels(&marker)), expands],
      "patterns" => [svg(levels(&pattern)), expands],
      "masks" => [svg(style + levels(&mask)), expands],
      "gzip" => [Zlib.gzip(svg(" " * (65 << 20)), level: 1), /bytes of an SVG/],
      "files" => [(1..5).reduce(svg("")) { |held, _| svg(%(<image href="#{data_address(held)}"/>)) }, /nesting of SVG/]
    }
    expect_refusals(files)
  end

  it "refuses an SVG whose styles would take too long to find" do
    stops = %(<linearGradient id="s">#{"<stop/>" * 9999}</linearGradient>)
    files = {
      "selectors" => [svg("<style>a #{"g " * 30}{ fill: red }</style>#{"<g>" * 90}#{"</g>" * 90}"), /styles/],
      "rules" => [svg("<style>#{"a," * 50_000}a { #{"x:1;" * 50_000} }</style>"), /expands to/],
      "siblings" => [svg("<style>#{"g+" * 99_999}g { fill: red }</style>"), /length of a selector/],
      "inherited" => [svg(stops + ('<circle r="9"/>' * 9999), 'fill="url(#s)"'), /expands to/]
    }
    expect_refusals(files)
  end

  it "refuses an SVG that would take too long or too much memory to draw" do
    large = 'width="4000" height="4000"'
    rect = ->(attributes = "") { %(<rect #{large} #{attributes}/>) }
    layers = /bytes in the layers of an SVG/
    work = /work of drawing an SVG/
    files = {
      "layers" => [svg("#{'<g opacity=".9">' * 99}#{rect[]}#{"</g>" * 99}", large), layers],
      "tile" => [svg(%(<pattern id="p" width="99" height="99">#{rect[]}</pattern>#{rect['fill="url(#p)"']})), layers],
      "picture" => [svg(%(<image width="9" height="9" href="#{data_address(png(30_000, 30_000, ""))}"/>)), layers],
      "fills" => [svg(rect['opacity=".5"'] * 9999, large), work],
      "dashes" => [svg('<path d="M0 0H999" stroke="red" stroke-dasharray=".001"/>' * 999), work],
      "filter" => [svg(%(<filter id="f">#{"<feTile/>" * 999}</filter>#{rect['filter="url(#f)"']}), large), work]
    }
    expect_refusals(files)
  end

  it "draws an SVG as deep as is allowed, from a Fiber's small stack" do
    deep = svg(%(#{'<g opacity=".999">' * 250}<rect width="20" height="20" fill="red"/>#{"</g>" * 250}))
    expect(Fiber.new { Image.load_from_memory(deep)[9, 9] }.resume).to match [be > 150, 255, 0, 0]
  end

  it "raises when memory runs out, and carries on", unix: "Windows has no rlimit" do
    setup = <<~RUBY
      image = Image.new(4096, 4096, [128, 1, 2, 3]).copy_rect(0, 0, Image.from_rgba(99, 99, Random.bytes(99 * 99 * 4)))
      files = %i[png jpeg webp gif bmp dds].map { image.encode(_1) }
      rgba = image.to_rgba
      GC.start
    RUBY
    outcomes = outcomes_under_cap(<<~RUBY, setup:, megabytes: 40)
      files.each { |file| attempt { Image.load_from_memory(file) } }
      %i[webp gif bmp dds].each { |format| attempt { image.encode(format) } }
      [[:to_rgba], [:blur, 2], [:resize, 9, 9], [:resize, 8192, 8192]].each { |call| attempt { image.send(*call) } }
      attempt { Image.from_rgba(4096, 4096, rgba) }
      attempt { Image.load_from_memory(Image.new(9, 9).encode(:png)) }
    RUBY
    expect(outcomes).to match [*[/not enough memory/] * 15, "done"]
  end

  describe "in a long call" do
    setup = <<~RUBY
      require "timeout"
      image = Image.from_rgba(64, 64, Random.new(1).bytes(64 * 64 * 4)).resize(4000, 4000)
      file = image.encode(:png)
      noise = '<filter id="f"><feTurbulence baseFrequency=".1"/></filter><rect width="1" height="1" filter="url(#f)"/>'
      calls = [-> { Image.load_from_memory(file) }, -> { image.save("a.gif") }, -> { image.blur(3) },
               -> { image.resize(3999, 3999) }, -> { Image.encode_gif([image] * 9) },
               -> { Image.load_svg_from_memory("<svg viewBox='0 0 1 1'>\#{noise}</svg>", width: 3000) }]
    RUBY

    # A call that held the GVL, or heeded no interrupt until it ended, would have made its result.
    it "lets another thread run and stop it, and leaves no file" do
      expect(output_of(<<~RUBY)).to eq [[nil] * 6, [], C_RED].inspect
        #{setup}
        results = calls.map do |call|
          thread = Thread.new(&call)
          Thread.pass until thread.stop?
          thread.kill.value
        end
        p [results, Dir.children("."), Image.load_from_memory(Image.new(9, 9, C_RED).encode)[0, 0]]
      RUBY
    end

    it "ends at Timeout or Ctrl-C, with work left that would outlast the processor time allowed" do
      expect(outcomes_under_cap(<<~RUBY, setup:, megabytes: 4000)).to eq %w[Timeout::Error Interrupt]
        endless = -> { Image.encode_gif([image] * 99) }
        trap("INT", "DEFAULT")
        begin Timeout.timeout(0.1) { endless.call }; rescue Timeout::Error then p $!.class end
        begin Thread.new { sleep 0.1; Process.kill(:INT, $$) }; endless.call; rescue Interrupt then p $!.class end
      RUBY
    end

    it "goes on after a signal that is trapped, and uses the pixels as they were at the call" do
      expect(output_of(<<~RUBY)).to eq "[true, true]"
        #{setup}
        signals = 0
        trap("TERM") { image.clear && signals += 1 }
        main = Thread.current
        Thread.new { Thread.pass until main.stop?; Process.kill(:TERM, $$) }
        p [image.encode(:png) == file, signals == 1]
      RUBY
    end
  end

  it "gives threads the results of one" do
    work = ->(seed) { speckled(40, 40, seed:).resize(900, 700).blur(2).encode(:png) }
    expect(Array.new(4) { |seed| Thread.new { work[seed] } }.map(&:value) == Array.new(4, &work)).to be true
  end
end
