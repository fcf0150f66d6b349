# frozen_string_literal: true

RSpec.describe "HLSL" do
  xs = [-2.5, -0.75, 0, 0.3, 1, 1.5, 3.25]
  flag = ->(condition) { condition ? 1 : 0 }

  define_method(:values_like) { |formula| xs.map { be_within(0.003).of(formula.call(_1.to_f)) } }

  {
    "abs(x)" => :abs.to_proc, "ceil(x)" => :ceil.to_proc, "floor(x)" => :floor.to_proc, "trunc(x)" => :truncate.to_proc,
    "round(x)" => ->(x) { (x + 0.5).floor }, "frac(x)" => ->(x) { x % 1 }, "sign(x)" => ->(x) { x <=> 0 },
    "fmod(x, -0.8)" => ->(x) { x.remainder(0.8) }, "x % 0.8" => ->(x) { x.remainder(0.8) },
    "min(1.0, float2(x, 9)).x" => ->(x) { [x, 1].min }, "max(x, 1)" => ->(x) { [x, 1].max },
    "clamp(x, -1, 1)" => ->(x) { x.clamp(-1, 1) }, "clamp(-1, 1, x)" => ->(x) { [1, x].min },
    "saturate(x)" => ->(x) { x.clamp(0, 1) }, "lerp(2, 6, x)" => ->(x) { 2 + (4 * x) },
    "mad(x, 3, 1)" => ->(x) { (3 * x) + 1 },
    "step(1, x)" => ->(x) { flag[x >= 1] },
    "smoothstep(0, 2, x)" => ->(x) { (t = (x / 2).clamp(0, 1)) * t * (3 - (2 * t)) },
    "sqrt(x)" => ->(x) { Math.sqrt(x.abs) }, "rsqrt(x + 3)" => ->(x) { (x + 3)**-0.5 },
    "rcp(x + 3)" => ->(x) { 1 / (x + 3) },
    "pow(x, 3)" => ->(x) { x**3 }, "pow(x, 1.5)" => ->(x) { x.abs**1.5 }, "pow(2, x)" => ->(x) { 2**x },
    "exp(x)" => ->(x) { Math.exp(x) }, "exp2(x)" => ->(x) { 2**x }, "ldexp(3, x)" => ->(x) { 3 * (2**x) },
    "log(x + 3)" => ->(x) { Math.log(x + 3) }, "log2(x + 3)" => ->(x) { Math.log2(x + 3) },
    "log10(x + 3)" => ->(x) { Math.log10(x + 3) }, "degrees(x) / 10" => ->(x) { x * 18 / Math::PI },
    "radians(x)" => ->(x) { x * Math::PI / 180 }, "sin(x)" => ->(x) { Math.sin(x) }, "cos(x)" => ->(x) { Math.cos(x) },
    "tan(x / 3)" => ->(x) { Math.tan(x / 3) }, "asin(x / 3.25)" => ->(x) { Math.asin(x / 3.25) },
    "acos(x / 4)" => ->(x) { Math.acos(x / 4) }, "atan(x)" => ->(x) { Math.atan(x) },
    "atan2(x, -1)" => ->(x) { Math.atan2(x, -1) }, "atan2(1, x)" => ->(x) { Math.atan2(1, x) },
    "atan2(x, x)" => ->(x) { Math.atan2(x, x) }, "sinh(x)" => ->(x) { Math.sinh(x) },
    "cosh(x)" => ->(x) { Math.cosh(x) },
    "tanh(x * 40)" => ->(x) { Math.tanh(x * 40) }, "isfinite(x) + isinf(x) * 2 + isnan(x) * 4" => ->(_) { 1 },
    "dot(float4(x, 2, 3, 100), float3(1, x, 1))" => ->(x) { (3 * x) + 3 },
    "length(float2(x, 4))" => ->(x) { Math.hypot(x, 4) }, "distance(float2(x, 1), 2)" => ->(x) { Math.hypot(x - 2, 1) },
    "normalize(float2(x, 0)).x" => ->(x) { x <=> 0 },
    "cross(float3(x, 2, 3), float3(4, 5, 6)).y" => ->(x) { 12 - (6 * x) },
    "reflect(float2(1, x), float2(0, 1)).y" => :-@.to_proc,
    "refract(float2(0.6, -0.8), float2(0, 1), x).x" => ->(x) { (0.6 * x).abs > 1 ? 0 : 0.6 * x },
    "faceforward(float2(3, 0), float2(x, 0), float2(1, 0)).x" => ->(x) { x.negative? ? 3 : -3 },
    "dot(lit(x, 0.5, 2), float4(1, 2, 4, 8))" => ->(x) { x.negative? ? 9 : 10 + (2 * x) },
    "any(float2(x, 0)) + 2 * all(float2(x, x - 1))" => ->(x) { flag[x != 0] + (2 * flag[![0, 1].member?(x.to_r)]) },
    "mul(float2(x, 1), float2x3(1, 2, 3, 4, 5, 6)).z" => ->(x) { (3 * x) + 6 },
    "mul(float2x3(1, 2, 3, 4, 5, 6), float3(x, 1, 0)).y" => ->(x) { (4 * x) + 5 },
    "mul(float2x2(x, 2, 3, 4), float2x2(5, 6, 7, 8))._12" => ->(x) { (6 * x) + 16 },
    "(float2x2(x, 2, 3, 4) * float2x2(5, 6, 7, 8))._m00" => ->(x) { 5 * x },
    "transpose(float2x3(1, 2, x, 4, 5, 6))[2][0]" => :itself.to_proc,
    "determinant(float3x3(x, 2, 0, 3, 4, 1, 0, 5, 6))" => ->(x) { (19 * x) - 36 },
    "(int)(x * 4) / 3" => ->(x) { ((x * 4).truncate / 3.0).truncate },
    "(int)(x * 4) % 3" => ->(x) { (x * 4).truncate.remainder(3) },
    "7 / 2 + 7 / 2.0 + 0x10 + 010 + 1e1f + x" => ->(x) { 40.5 + x },
    "(x > 0) + (x >= 1) * 2 + !x * 4" => ->(x) { flag[x.positive?] + (2 * flag[x >= 1]) + (4 * flag[x.zero?]) },
    "(x && x < 1) + 2 * (x == 1 || x != x)" => ->(x) { flag[x != 0 && x < 1] + (2 * flag[x.to_r == 1]) },
    "(float2(x, -x) < 0 ? 3 : float2(4, 5)).y" => ->(x) { x.positive? ? 3 : 5 }, "(1, x).xxx.b" => :itself.to_proc,
    "ddx(uv.x * uv.x) * 49 * 0 + ddx(uv.x) * 7 + ddy(uv.x) + fwidth(-uv.y) * 2" => ->(_) { 3 }
  }.each do |expression, formula|
    it("computes #{expression}") { expect(computed(expression, xs)).to match values_like(formula) }
  end

  [
    ["float s, c; sincos(x, s, c);", "s + 2 * c", ->(x) { Math.sin(x) + (2 * Math.cos(x)) }],
    ["float w; float f = modf(x, w);", "f + 10 * w", ->(x) { x.remainder(1) + (10 * x.truncate) }],
    ["float e; float m = frexp(x, e);", "m + 10 * e", ->(x) { Math.frexp(x).then { |m, e| m + (10 * e) } }],
    ["float3 p, q = {1, 2, x}; p = q; p.zx /= 2.0; p[1]++;", "p.x + p.y + p.b", ->(x) { 3.5 + (x / 2) }],
    ["float a[] = {1, 2, 3, 4}; a[abs(x)] += 10; int i = 0;", "a[i++] + a[++i]",
     ->(x) { 4 + (10 * flag[x.truncate.even?]) }],
    ["float n = 0; if (x > 0) { if (x > 1) n = 1; else n = 2; } else if (x) n = 3;", "n",
     ->(x) { { [1, 1] => 1, [1, 0] => 2, [1, -1] => 2, [-1, -1] => 3 }.fetch([x <=> 0, x <=> 1], 0) }],
    ["float n = 0; for (int i = 0; i < 9; i++) { if (i == 1) continue; if (i > x + 3) break; n += i; }", "n + i",
     ->(x) { ((0..(x + 3)).step(1).sum - flag[x >= -2]) + [(x + 4).floor, 2].max }],
    ["float n = 0; while (n < x * 9) n += 2;", "n", ->(x) { [(x * 4.5).ceil * 2, 0].max }],
    ["float a = 1, b = 0; do { float t = a; a = b; b = t + 1; } while (b < x * 3);", "a * 10 + b",
     lambda do |x|
       states = (1..).lazy.map { |n| n.odd? ? [n / 2, (n / 2) + 2] : [(n / 2) + 1, n / 2] }
       states.find { |_, b| b >= x * 3 }.then { |a, b| (a * 10) + b }
     end],
    ["float n = 0; for (int i = 0; i < x; i++) for (int j = 0; j <= i * x; j++) n++;", "n",
     ->(x) { (0...[x.ceil, 0].max).sum { |i| (i * x).floor + 1 } }],
    ["float n = 0; for (int i = 0; i < 150 + x; i++) for (int j = 0; j < 200 + x; j++) n++;", "n / 512",
     ->(x) { (150 + x).ceil * (200 + x).ceil / 512.0 }],
    ["float zero = saturate(x - 9), big = 1 / zero;", "zero * big + zero / zero + big / big + dot(big, zero) + x",
     :itself.to_proc],
    ["float zero = saturate(x - 9);", "fmod(x, zero) + (int)zero / (int)zero + zero * log(zero) + pow(zero, zero)",
     ->(_) { 1 }],
    ["float zero = saturate(x - 9);", "atan(x / zero) + zero * rsqrt(zero) + zero * exp(x + 999)",
     ->(x) { (x <=> 0) * Math::PI / 2 }],
    ["float big = 1 / saturate(x - 9), nan = big - 1 / saturate(x - 8);",
     "saturate(nan) + min(nan, 1) + min(2, nan) + max(nan, 4) + max(8, nan) + 16 * isinf(big)", ->(_) { 31 }],
    ["float n = floor(x) + 3;", "floor(exp2(n)) + floor(log2(exp2(n)))", ->(x) { (2**(x.floor + 3)) + x.floor + 3 }]
  ].each do |statements, result, formula|
    it("runs #{statements}") { expect(computed(result, xs, statements)).to match values_like(formula) }
  end

  it "runs functions, structs, globals and macros" do
    declarations = <<~HLSL.encode("Windows-31J").force_encoding("Windows-31J").encode("UTF-8")
      // 表示の機能
      #define TWICE(a) ((a) * 2)
      #define LEVEL 2
      #if defined(TWICE) && LEVEL > 1 && !defined MISSING
      static const float weights[2][2] = {{1, 2}, {3, TWICE(TWICE(1))}};
      #elif 1
      　this is skipped
      #endif
      float length = 3; static float total = 0; typedef vector<float, 2> pair;
      struct Inner { pair v; }; struct Outer { Inner inner; int n; };
      float pick(float a) { return 1; } float pick(float2 a, float b = 20) { return b; }
      void swap(inout float a, out float b, in float c) { b = a; a = c; c = 0; total += 1; }
      float first_above(float limit) { for (float i = 0; i < 99; i += 0.25) { if (i > limit * 3) return i; } return -1; }
    HLSL
    statements = "Outer o = (Outer)0; o.inner.v.y = x; o.n = 2.9; float tex0 = 5; swap(o.inner.v.y, tex0, 7);"
    result = "tex0 + o.inner.v.y + o.n + length(length) + total + weights[1][1] + " \
             "pick(x) + pick(o.inner.v) + first_above(x)"
    expect(computed(result, xs, statements, declarations))
      .to match values_like(->(x) { x + 38 + [((x * 12).floor + 1) / 4.0, 0].max })
  end

  it "agrees with Ruby, and so between the renderers, on generated expressions" do
    random = Random.new(1)
    forms = {
      "(%s + %s)" => :+.to_proc, "(%s - %s)" => :-.to_proc,
      "(%s * clamp(%s, -1, 1))" => ->(a, b) { a * b.clamp(-1, 1) },
      "(%s / (abs(%s) + 1))" => ->(a, b) { a / (b.abs + 1) }, "min(%s, %s)" => ->(*both) { both.min },
      "(sin(%s) * cos(%s))" => ->(a, b) { Math.sin(a) * Math.cos(b) }, "length(float2(%s, %s))" => Math.method(:hypot),
      "lerp(%s, %s, 0.25)" => ->(a, b) { a + ((b - a) / 4) },
      "(x > 0.5 ? %s : -(%s))" => ->(a, b, x) { x > 0.5 ? a : -b }
    }
    grow = lambda do |depth|
      next [["x", xs], random.rand(-2.0..2.0).then { [_1, [_1] * xs.size] }].sample(random:) if depth.zero?

      (text, formula), (left, as), (right, bs) = forms.to_a.sample(random:), *Array.new(2) { grow.call(depth - 1) }
      [format(text, left, right),
       as.zip(bs, xs).map { |all| formula.call(*all.first(formula.arity == 3 ? 3 : 2).map(&:to_f)) }]
    end
    40.times do
      expression, values = grow.call(4)
      expect(computed(expression, xs)).to match(values.map { be_within(0.003).of(_1) }), expression
    end
  end

  describe "a faulty source", :once do
    def refusal(source) = Shader::Core.new(source).then { "compiled" } rescue $!.message # rubocop:disable Style

    it "is shown with its place and what was expected" do
      expect(refusal("// 一\nfloat4 f() {\n  return 1 +;\n}")).to eq <<~TEXT.chomp
        cannot compile the shader: line 3, column 13: expected an expression, found `;`
          return 1 +;
                    ^
      TEXT
    end

    {
      "return nothing;" => /`nothing` is not declared/, "return uv;" => /expected float4, found float2/,
      "return uv.z;" => /float2 has no member `z`/, "return float4(uv, 1);" => /expected 4 numbers/,
      "return PS(uv, color);" => /calls itself/, "const float a = 1; a = 2; return a;" => /const/,
      "return　1;" => /full-width space/, "break;" => /expected a loop/, "uv = 0;" => /to return float4/,
      "return 1 << 2;" => /`<<`.* not supported/, "return texCUBE(Samp0, color);" => /`texCUBE` is not supported/,
      "switch (1) {}" => /`switch` is not supported/, "\n#include <a>\n" => /#include is not supported/,
      "for (int i = 0; i >= 0; i++) color *= 0.9; return color;" => /more than 1024 times/,
      "float a[9999][9999]; return 0;" => /more than 16384 numbers/,
      "for (int i = 0; i < 999; i++) for (int j = 0; j < 999; j++) uv = sin(uv); return uv.x;" => /instructions/,
      "for (int i = 0; i < 999; i++) for (int j = 0; j < 999; j++) for (int k = 0; k < 999; k++); " => /too large/,
      "return #{"(" * 50_000}1#{")" * 50_000};" => /nested/, "return #{"1 + " * 50_000}1;" => /chained/,
      "\n#define A0 1\n#{(1..40).map { "#define A#{_1} A#{_1 - 1} A#{_1 - 1}\n" }.join} A40" => /macros expand/,
      " " * (2**20) => /longer than/
    }.each do |body, message|
      it "is refused with #{message.inspect}" do
        expect(Fiber.new { refusal(effect_source(body)) }.resume).to match message
      end
    end

    {
      "FillMode = Wireframe;" => /`FillMode` is not supported/, "FogEnable = true;" => /`FogEnable` is not supported/,
      "Wrap0 = U;" => /`Wrap0` is not supported/, "CulMode = None;" => /`CulMode` is not supported/,
      "CullMode = Back;" => /expected one of NONE, CW, CCW/, "Sampler[0] = (tex0);" => /expected sampler/,
      "AddressU[7] = Repeat;" => /expected one of WRAP/, "Texture[x] = <tex0>;" => /the number of a stage/
    }.each do |state, message|
      it("names the fault in `#{state}`") { expect(refusal(effect_source("return 1;", "", state))).to match message }
    end
  end
end
