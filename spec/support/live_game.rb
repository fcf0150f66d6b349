# frozen_string_literal: true

require "io/wait"
require "json"
require "open3"

# A game in a real window, on an X server of its own. It evaluates what it is asked between frames.
class LiveGame
  PATIENCE = 20
  PROGRAM = <<~'RUBY'
    require "dxruby"
    require "io/wait"
    require "json"
    $stdout.sync = true
    Window.after_call[:questions] = -> { puts JSON.generate([TOPLEVEL_BINDING.eval(JSON.parse($stdin.gets)[0])]) if $stdin.wait_readable(0) }
  RUBY

  def self.display
    @display ||= IO.popen(%w[Xvfb -displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset],
                          err: File::NULL).then do |server|
      at_exit { Process.kill(:TERM, server.pid) }
      ":#{server.gets.chomp}"
    end
  end

  def self.environment = { "DISPLAY" => display, "WAYLAND_DISPLAY" => nil, "DXRUBY_HEADLESS" => nil }

  def self.play(script, env: {}, &block) = start(["-e", PROGRAM, "-e", script], env, {}, &block)

  # Through the `dxruby` command. The game's file starts with PROGRAM.
  def self.command(*words, **options, &) = start(["#{Scripts::ROOT}/exe/dxruby", *words], {}, options, &)

  def self.start(words, env, options)
    IO.popen(environment.merge(env), [RbConfig.ruby, "-I#{Scripts::ROOT}/lib", *words], "r+", **options) do |pipe|
      yield new(pipe)
    ensure
      Process.kill(:KILL, pipe.pid)
    end
  end

  def initialize(pipe)
    @pipe = pipe
  end

  def ask(code)
    @pipe.puts JSON.generate([code])
    JSON.parse(line).first
  end

  def line = (@pipe.wait_readable(PATIENCE) && @pipe.gets) || raise("the game ended or hung")

  # Asks until the answer is truthy.
  def await(code)
    deadline = Time.now + PATIENCE
    until (answer = ask(code))
      raise "#{code} never came true" if Time.now > deadline
    end
    answer
  end

  def await_end = @pipe.wait_readable(PATIENCE) && @pipe.read

  def window = @window ||= ask("Window.hWnd").to_s

  def xdotool(*words) = system(self.class.environment, "xdotool", *words.map(&:to_s), exception: true)

  def focus = xdotool("windowfocus", window).then { await("Window.active?") }

  # What the X server shows, once the frames in flight have arrived.
  def screen
    8.times { ask("nil") }
    dump, = Open3.capture2(self.class.environment, "xwd", "-silent", "-nobdrs", "-id", window, binmode: true)
    Image.load_from_memory(Open3.capture2("convert", "xwd:-", "png24:-", stdin_data: dump, binmode: true).first)
  end
end
