# frozen_string_literal: true

require "io/wait"
require "json"
require "tempfile"

# A game in a real window, on an X server of its own. It evaluates what it is asked between frames.
class LiveGame
  PATIENCE = 60
  FIXTURES = File.expand_path("../fixtures", __dir__)
  PROGRAM = <<~'RUBY'
    require "dxruby"
    require "io/wait"
    require "json"
    $stdout.sync = true
    Window.after_call[:questions] = -> { puts JSON.generate([TOPLEVEL_BINDING.eval(JSON.parse($stdin.gets)[0])]) if $stdin.wait_readable(0) }
  RUBY

  class << self
    # What makes a program open real windows.
    def environment
      raise "tag this example :window" unless RSpec.current_example.metadata[:window]

      { "DISPLAY" => display, "WAYLAND_DISPLAY" => nil, "DXRUBY_HEADLESS" => nil }
    end

    def play(script, env: {}, &block) = start(["-e", PROGRAM, "-e", script], environment.merge(env), {}, &block)

    # Through the `dxruby` command. The game's file starts with PROGRAM.
    def command(*words, **options, &)
      start(["#{Scripts::ROOT}/exe/dxruby", *words], words.include?("--headless") ? {} : environment, options, &)
    end

    private

    # Wine keeps the display that it was started with.
    def display = @display ||= Gem.win_platform? ? ENV.fetch("DISPLAY", nil) : start_display

    def start_display
      server = IO.popen(%w[Xvfb -displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset], err: File::NULL)
      at_exit { Process.kill(:TERM, server.pid) }
      ":#{server.gets.chomp}"
    end

    # On Windows the command's game is a child of the process that was started, so each Ruby notes its id.
    def start(words, env, options)
      Tempfile.create do |note|
        noting = { "PROCESS_NOTE" => note.path, "RUBYOPT" => "#{ENV.fetch("RUBYOPT", "")} -rnote_process" }
        env = env.merge(noting, "RUBYLIB" => [FIXTURES, *ENV.fetch("RUBYLIB", nil)].join(";")) if Gem.win_platform?
        IO.popen(env, Scripts.ruby_command(*words), "r+", **options) do |pipe|
          yield new(pipe)
        ensure
          stop(pipe, note)
        end
      end
    end

    # The command ends when its game does. A restart may get in between.
    def stop(pipe, note)
      return Process.kill(:KILL, pipe.pid) unless Gem.win_platform?

      until Process.wait(pipe.pid, Process::WNOHANG)
        kill(File.read(note.path).to_i.nonzero? || pipe.pid)
        sleep 0.2
      end
    end

    def kill(process)
      Process.kill(:KILL, process)
    rescue Errno::ESRCH, Errno::EPERM
      # It has ended already.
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

  # Its number on the X server. Under Wine, hWnd is Windows' own.
  def window
    @window ||= begin
      handle = ask("Window.hWnd")
      Tools::WINE ? xdotool(*%w[search --sync --onlyvisible --class ruby.exe]).chomp : handle.to_s
    end
  end

  # What a program for the X server prints.
  def x_tool(*words) = Tools.run(*words, env: self.class.environment)

  def xdotool(*words) = x_tool("xdotool", *words).force_encoding(Encoding::UTF_8)

  # Without /F, taskkill only asks a process's windows to close.
  def take_window_away
    return xdotool("windowclose", window) unless Gem.win_platform?

    system("taskkill", "/PID", ask("Process.pid").to_s, out: File::NULL, exception: true)
  end

  def focus = xdotool("windowfocus", window).then { await("Window.active?") }

  # What the X server shows, once the frames in flight have arrived.
  def screen
    8.times { ask("nil") }
    dump = x_tool("xwd", "-silent", "-nobdrs", "-id", window)
    Image.load_from_memory(PictureFiles.convert("xwd:-", "png24:-", input: dump))
  end
end
