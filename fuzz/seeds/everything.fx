#define HALF(x) ((x) * 0.5f)
#if defined(HALF) && 1 < 2
float a = 2; float4x4 m; static const int n[2] = {1, 0x2};
#else
#endif
texture tex0 <string note = "x";>;
sampler S : register(s1) = sampler_state { Texture = <tex0>; AddressU = Border; BorderColor = 0; MinFilter = Linear; };
typedef vector<float, 2> pair;
struct V { float4 p : POSITION; pair t[2] : TEXCOORD0; float4 c : COLOR0; };
float f(inout float x, out int y, float z = 1) { y = x++ / 2; while (x < a) { if (x % 3 == 1) return x; x += z; } return -x; }
V VS(V v) { V o = (V)0; o.p = mul(v.p, transpose(m)); o.t[n[0]] = v.t[0].yx * m._m01_m10; o.c = v.c; return o; }
float4 PS(V v, uniform bool b) : COLOR {
  float3 c = {1, v.t[1]}; int k; float s;
  [unroll] for (int i = 0; i < 3; ++i) { if (c[i] > a) continue; else if (!b) break; c.rg += f(c.z, k); }
  do { sincos(c.x, s, c.y); clip(s); } while (s > 2 && any(c));
  if (ddx(s) > 1) discard;
  c = b ? cross(c, normalize(c)) : refract(c, c, pow(a, s)) + lit(s, s, 2) * determinant((float3x3)m);
  return tex2D(S, HALF(v.t[1])) + float4(lerp(c, 1, smoothstep(0, 1, dot(c, c))), c[k]);
}
technique T { pass P { SrcBlend = One; AlphaTestEnable = true; ColorWriteEnable = Red | Alpha;
  VertexShader = compile vs_3_0 VS(); PixelShader = compile ps_3_0 PS(true); } pass {} }
