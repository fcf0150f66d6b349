//! Only Vulkan runs where the specs do. This passes every shader through the translations that wgpu makes for DirectX 12,
//! Metal and OpenGL, each at the oldest version that it uses.

use naga::back::{glsl, hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{EntryPoint, Module};

const QUADS: &str = concat!(include_str!("../src/gpu/quad.wgsl"), include_str!("../src/gpu/patch.wgsl"));

/// Bodies of a pixel shader. They sample, calculate, compare, discard, take derivatives and loop.
const EFFECTS: [&str; 8] = [
    "return 1;",
    "return tex2D(first, uv) * tex2D(second, uv.yx + level);",
    "return float4(uv.x / uv.y - level, -uv.x * uv.y + uv.x, abs(uv.x - 0.5), floor(uv.y * 9) + trunc(uv.x * 9));",
    "return float4(sqrt(uv.x) + sin(uv.y) + cos(uv.x), exp2(uv.x) + log2(uv.y), atan2(uv.x, uv.y), clamp(uv.x, 0, level));",
    "return uv.x < level ? (uv.y <= level) : (uv.x == uv.y);",
    "clip(uv.x - level); return float4(ddx(uv * uv), ddy(uv * uv));",
    "float4 sum = 0; for (int i = 0; i < 3; i++) sum += tex2D(first, uv + i); return sum;",
    "float4 sum = 0; while (sum.x < level) { sum += tex2D(first, uv + sum.xy); if (sum.y > 2) break; } return sum;",
];

/// naga writes these for any version of GLSL, but they came with 4.0 and ES 3.1.
const NEWER_GLSL: [&str; 6] = ["findMSB", "findLSB", "bitCount", "bitfield", "ldexp", "frexp"];

fn to_hlsl(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> String {
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
    let pipeline = hlsl::PipelineOptions { entry_point: Some((entry.stage, entry.name.clone())), ..Default::default() };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None).unwrap();
    assert!(matches!(written.entry_point_names[..], [Ok(_)]), "{:?}", written.entry_point_names);
    text
}

fn to_msl(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> String {
    let options = msl::Options { lang_version: (2, 0), ..Default::default() };
    let pipeline = msl::PipelineOptions { entry_point: Some((entry.stage, entry.name.clone())), ..Default::default() };
    let (text, written) = msl::write_string(module, info, &options, &pipeline).unwrap();
    assert!(matches!(written.entry_point_names[..], [Ok(_)]), "{:?}", written.entry_point_names);
    text
}

fn to_glsl(module: &Module, info: &ModuleInfo, entry: &EntryPoint, version: glsl::Version) -> String {
    let options = glsl::Options { version, ..Default::default() };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default()).unwrap().write().unwrap();
    text
}

/// Gives the number of entry points. A shader that writes to storage is never given to an old OpenGL.
fn translate(wgsl: &str, writes_storage: bool) -> usize {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    let [desktop, embedded] = if writes_storage { [430, 310] } else { [330, 300] };
    for entry in &module.entry_points {
        assert!(to_hlsl(&module, &info, entry).contains(&entry.name));
        assert!(to_msl(&module, &info, entry).contains(&entry.name));
        for version in [glsl::Version::Desktop(desktop), glsl::Version::new_gles(embedded)] {
            let text = to_glsl(&module, &info, entry, version);
            assert_eq!(NEWER_GLSL.iter().find(|function| text.contains(*function)), None, "{}", entry.name);
        }
    }
    module.entry_points.len()
}

#[test]
fn the_programs_for_quads_translate() {
    assert_eq!(translate(QUADS, false), 7);
}

#[test]
fn effects_of_each_kind_translate() {
    for body in EFFECTS {
        let source = format!(
            "float level; texture tex0, tex1;
             sampler first = sampler_state {{ Texture = <tex0>; }};
             sampler second = sampler_state {{ Texture = <tex1>; }};
             float4 P(float2 uv : TEXCOORD0) : COLOR {{ {body} }}
             technique {{ pass {{ PixelShader = compile ps_3_0 P(); }} }}"
        );
        let effect = effect::compile(&source, &["level".into(), "tex1".into()]).unwrap();
        let program = &effect.techniques[0].passes[0].pixel;
        assert_eq!(program.can_overrun, body.contains("while"));
        for premultiplies in [false, true] {
            assert_eq!(translate(&program.wgsl(premultiplies), program.can_overrun), 1);
        }
    }
}
