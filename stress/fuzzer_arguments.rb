# frozen_string_literal: true

# What the API fuzzer makes its arguments from.
module FuzzerArguments
  ODD = [nil, true, false, -1, 2**31, -(2**31), 2**64, 1e30, Float::NAN, -Float::INFINITY, 0.5, 3r, "", "あ\n\xff", "\0",
         "a.png", "a.wav", :add, :none, :expand, :integer, [], [[]], [1, 2], [0, 0, 9, 9, 0, 9],
         [[0, nil], [1, 99]], {}].freeze
  OPTIONS = %i[angle alpha scale_x scale_y center_x z blend color shader edge edge_width shadow dividex italic
               tint flash filter fill stroke width dash blur radius x scale].freeze
  SCRIPTS = "fi (שלום 12) مَرحبا\nक्षि น้ำ a\u00adb\t👍🏽。"
  SVG = '<svg viewBox="0 0 9 9"><circle r="5" opacity=".5"/><text y="9">a</text></svg>'
  CURVES = "M1 1C9 0 20 30 4 9a5 9 30 1 0 3 3z"
  PEN = { fill: "tan", stroke: "red", width: 3, dash: [2, 1], dash_offset: 1, miter_limit: 9, blur: 0 }.freeze
  # Arguments that chance would seldom find.
  KNOWN = {
    draw_rect: [[1, 1, 9, 9, { **PEN, radius: 3 }], [1, 1, 9, 9, { stroke: Image.new(2, 2), radius: 3, width: 2 }]],
    draw_ellipse: [[5, 5, 4, 9, PEN], [5, 5, 4, { fill: DXRubyRS::Gradient.radial(5, 5, 4, %w[red tan]), blur: 1 }]],
    draw_polygon: [[[[0, 0], [9, 2], [1e9, 5]], PEN]], draw_polyline: [[[[0, 0], [9, 2], [3, 5]], { **PEN, x: 1 }]],
    draw_path: [[CURVES, PEN], [DXRubyRS::Path.new(CURVES), { stroke: "red", width: 2, x: 1, blend: :none }]],
    linear: [[0, 0, 9, 9, %w[red tan]]], radial: [[0, 0, 9, { 0 => "red", 1 => "tan" }]],
    arc_to: [[5, 5, 9, 3, { angle: 9 }]], transform: [[{ x: 1, scale: 2, angle: 9, scale_y: 3 }]],
    encode: [[:jpeg, { quality: 9 }], [:webp, { quality: 9 }], [:webp], [:gif], [:bmp], [:tga], [:dds]],
    resize: [[5, 30, { fit: :cover }], [30, 5, { fit: :contain }]], slice_grid: [[3, 2, { margin: 1, spacing: 2 }]],
    from_rgba: [[2, 1, "12345678"]], load_svg_from_memory: [[SVG, { width: 7, height: 30 }]],
    draw_paragraph: [[1, 2, SCRIPTS, Font.new(12), { width: 20, align: :center, line_height: 1.5, reveal: 9 }],
                     [0.5, 2, SCRIPTS, Font.new(12), { edge: "red", edge_width: 3, shadow: true, alpha: 99 }]],
    draw_font_ex: [[1, 2, SCRIPTS, Font.new(12), { edge: true, edge_width: 3, shadow: true, shadow_y: -2, angle: 9 }]],
    measure: [[SCRIPTS, { width: 30, line_height: 2 }]],
    load_svg: [["a.svg"]], load_frames: [["a.gif"]], encode_gif: [[[Image.new(3, 3)] * 2, { fps: 9 }]]
  }.freeze
  HLSL = "float f; texture t, tex0; sampler S = sampler_state { Texture = <t>; };
          float4 P(float2 uv : TEXCOORD0) : COLOR { return tex2D(S, uv * f); }
          technique { pass { PixelShader = compile ps_2_0 P(); } }"

  # Of DXRubyRS's methods, the one that takes a user's value. Under Testing it makes scratch folders.
  module Saves
    def self.save_dir(name) = DXRubyRS.save_dir(name)
  end
end
