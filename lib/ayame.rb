# frozen_string_literal: true

require_relative "dxruby_rs"

# Written inside DXRubyRS to reach Playback.
module DXRubyRS
  # The Ayame add-on, over the same mixer as Sound. Volumes run from 0 to 100, and times are in seconds.
  class ::Ayame
    SILENCE = -96.0
    private_constant :SILENCE

    def self.load_from_memory(bytes) = allocate.tap { _1.send(:start_with, DXRuby::Sound.load_from_memory(bytes)) }

    # Fades need no help here.
    def self.update = nil

    def initialize(path) = start_with(DXRuby::Sound.new(path))

    # Plays `count` times in all; 0 is for ever.
    def play(count = 1, fade = 0)
      @sound.stop.loop_count = count.to_i - 1
      Playback.fade(@sound, SILENCE, 0)
      resume(fade)
      tap { @sound.play }
    end

    def stop(fade = 0) = fade.to_f.positive? ? halt(:stop_after, fade) : tap { @sound.stop }
    alias fade_out stop

    def pause(fade = 0) = halt(:pause_after, fade).tap { @paused = true }

    def resume(fade = 0)
      @paused = false
      @sound.resume
      set_volume(@volume, fade)
    end

    def fade_in(fade = 0) = playing? ? resume(fade) : play(0, fade)

    # The volume is a percentage of the amplitude.
    def set_volume(volume, fade = 0)
      @volume = volume.clamp(0, 100)
      tap { Playback.fade(@sound, decibels(@volume), fade) }
    end

    def set_pan(pan, fade = 0)
      @pan = pan.clamp(-100, 100)
      tap { Playback.pan(@sound, decibels(100 - @pan.abs).abs * (@pan <=> 0), fade) }
    end

    def get_volume = @volume.to_i # rubocop:disable Naming/AccessorMethodName
    def get_pan = @pan.to_i # rubocop:disable Naming/AccessorMethodName
    def playing? = Playback.unfinished?(@sound)
    def finished? = !playing?
    def pausing? = @paused && playing?
    def fading? = Playback.fading?(@sound)
    def dispose = tap { @sound.dispose }
    def disposed? = @sound.disposed?

    # The file is in memory already, and is decoded as it plays.
    def prefetch = self
    alias predecode prefetch

    private

    def start_with(sound)
      @sound = sound
      @volume = 100
      @pan = 0
      @paused = false
    end

    def halt(ending, fade)
      @sound.resume
      Playback.fade(@sound, SILENCE, fade)
      tap { Playback.public_send(ending, @sound, fade) }
    end

    def decibels(percent) = [20 * Math.log10(percent / 100.0), SILENCE].max
  end
end
