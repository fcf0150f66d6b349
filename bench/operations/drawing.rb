# frozen_string_literal: true

target = RenderTarget.new(640, 480)
images = Array.new(64) { Image.new(32, 32, C_RED) }

time_call "draw", target, "draw(xs[i], ys[i], things[i], zs[i])", images, original: 27
time_call "draw, Float position", target, "draw(10.5, 20.25, things[i], zs[i])", images
time_call "draw_alpha", target, "draw_alpha(xs[i], ys[i], things[i], 128)", images
time_call "draw_rot", target, "draw_rot(xs[i], ys[i], things[i], zs[i])", images
time_call "draw_ex, three options", target, "draw_ex(xs[i], ys[i], things[i], angle: 30, alpha: 128, z: zs[i])", images,
          original: 481
time_call "draw_line", target, "draw_line(xs[i], ys[i], 5, 9, things[i])", [C_RED]
