//! Effects run on the `Machine`. The specs run more of them, on both renderers.

use crate::{Address, LANES, Lanes, Machine, PixelInputs, Textures, compile};

struct Grey;

impl Textures for Grey {
    fn sample(&self, _: usize, _: &Lanes, _: &Lanes, texels: &mut Lanes) {
        texels.0.fill(f32::from_bits(0xff80_8080));
    }
}

/// The result of a function of `a` and `b`, and whether its loops overran.
/// It must be the same whether they are constants, parameters, or different for each pixel.
fn run(helpers: &str, body: &str, [a, b]: [f32; 2]) -> (f32, bool) {
    let spelled = [a, b].map(|number| match number {
        _ if number.is_nan() => "(1 / 0. - 1 / 0.)".into(),
        _ if number.is_infinite() => format!("({} / 0.)", number.signum()),
        _ => format!("{number:?}"),
    });
    let varying = "at.x < 9 ? p : 0, at.x < 9 ? q : 0";
    let has_loop = body.contains("while") || body.contains("for") || !helpers.is_empty();
    let calls = [varying, "p, q", &spelled.join(", ")];
    let results = calls[..if has_loop { 2 } else { 3 }].iter().map(|arguments| {
        let source = format!(
            "float p, q; {helpers} float f(float a, float b) {{ {body} }}
             float4 P(float2 at : VPOS) : COLOR {{ return f({arguments}); }}
             technique {{ pass {{ PixelShader = compile ps_3_0 P(); }} }}"
        );
        let effect = compile(&source, &["p".into(), "q".into()]).unwrap();
        let program = &effect.techniques[0].passes[0].pixel;
        let mut scratch = vec![0.0; program.setup_registers()];
        let constants: Vec<f32> = program.set_up(&[a, b], &[0.0; PixelInputs::PLANES + 3], &mut scratch).collect();
        let mut registers = vec![Lanes([0.0; LANES]); program.registers()];
        let mut machine = Machine::new(program, &constants, &mut registers);
        let result = machine.run(&Lanes([0.5; LANES]), &Lanes([0.5; LANES]), &Grey)[0].0[0];
        (result, machine.overruns().0[0] != 0.0)
    });
    let results: Vec<_> = results.collect();
    let is_same = |x: f32, y: f32| x == y || (x.is_nan() && y.is_nan()) || (x - y).abs() <= 1e-5 * x.abs().max(1.0);
    let (first, overran) = results[0];
    assert!(results.iter().all(|other| other.1 == overran && is_same(other.0, first)), "{body} {a} {b}: {results:?}");
    results[0]
}

fn value(expression: &str, arguments: [f32; 2]) -> f32 {
    run("", &format!("return {expression};"), arguments).0
}

const INFINITY: f32 = f32::INFINITY;

#[test]
fn zero_times_anything_is_zero() {
    for anything in [INFINITY, -INFINITY, f32::NAN, 3.0] {
        for expression in ["a * b", "b * a", "mad(a, b, 1) - 1", "dot(float2(a, 1), float2(b, 0))", "lerp(0, b, a)"] {
            assert_eq!(value(expression, [0.0, anything]), 0.0, "{expression} {anything}");
        }
    }
    #[rustfmt::skip]
    let at_zero = [
        "a / b", "a * rcp(b)", "a * rsqrt(b)", "a * log(b)", "(int)a / (int)b", "fmod(a + 5, b)", "(int)(a + 5) % (int)b",
        "normalize(float2(a, b)).x", "atan(a / b)", "atan2(a, b)", "smoothstep(a, a, b)", "pow(a, b) - 1", "pow(a, b + 0.5)",
        "(1 / a) / (1 / b)", "a * exp(b + 200)", "a * (b + 1e30) * 1e30", "exp2(-1 / a)", "saturate(1 / a - 1 / b)",
    ];
    for expression in at_zero {
        assert_eq!(value(expression, [0.0, 0.0]), 0.0, "{expression}");
    }
}

#[test]
fn infinity_stays_and_nan_gives_way() {
    for expression in ["1 / a", "rsqrt(a)", "pow(a, -1.5)", "exp2(a + 128)", "log2(1 / a)", "b * (1 / a)"] {
        assert_eq!(value(expression, [0.0, 2.0]), INFINITY, "{expression}");
    }
    for expression in ["min(a, b)", "min(b, a)", "max(a, b)", "max(b, a)"] {
        assert_eq!(value(expression, [f32::NAN, 2.0]), 2.0, "{expression}");
    }
    assert!((value("atan(b / a)", [0.0, 2.0]) - std::f32::consts::FRAC_PI_2).abs() < 1e-6);
}

#[test]
fn round_takes_halves_up() {
    let rounded = [-2.5, -1.5, -0.5, 0.4, 0.5, 1.5, 2.5].map(|number| value("round(a)", [number, 0.0]));
    assert_eq!(rounded, [-2.0, -1.0, 0.0, 0.0, 1.0, 2.0, 3.0]);
}

#[test]
fn powers_of_two_are_exact_and_the_rest_close() {
    for power in -30..30 {
        assert_eq!(value("exp2(a)", [power as f32, 0.0]), 2_f32.powi(power));
        assert_eq!(value("log2(a)", [2_f32.powi(power), 0.0]), power as f32);
        let between = power as f32 * 1.37;
        assert!((value("log2(exp2(a))", [between, 0.0]) - between).abs() < 1e-5);
    }
}

#[test]
fn a_loop_runs_to_its_end_or_says_that_it_overran() {
    let nested = "float n = 0; for (int y = 0; y < a; y++) for (int x = 0; x < b; x++) n++; return n;";
    assert_eq!(run("", nested, [300.0, 300.0]), (90_000.0, false));
    assert!(run("", nested, [600.0, 600.0]).1);
    assert_eq!(run("", "float n = 0; do n++; while (n < a); return n;", [200_000.0, 0.0]), (200_000.0, false));
    assert!(run("", "float n = 0; while (a < 1) n++; return 0;", [0.0, 0.0]).1);
}

#[test]
fn a_loop_that_a_pixel_does_not_reach_cannot_overrun() {
    let count = "float count(float n) { float turns = 0; while (n != 0) { n--; turns++; } return turns; }";
    let guarded = "if (a >= 0) return count(a); return 7;";
    assert_eq!([-1.0, 3.0].map(|a| run(count, guarded, [a, 0.0])), [(7.0, false), (3.0, false)]);
    assert!(!run(count, "clip(a); return count(a);", [-1.0, 0.0]).1);
    assert!(run(count, "return count(a);", [-1.0, 0.0]).1);
}

#[test]
fn a_pass_sets_up_the_sampler_that_has_the_stage() {
    let samplers = |before: &str, after: &str| {
        let source = format!(
            "texture t, u; sampler Unread, First, Third = sampler_state {{ AddressU = Mirror; }}, Second : register(s1);
             sampler Other = sampler_state {{ Texture = <u>; MagFilter = Linear; }};
             float4 P() : COLOR {{ return tex2D(First, 0) + tex2D(Second, 0) + tex2D(Third, 0); }}
             technique {{ pass {{ {before} PixelShader = compile ps_2_0 P(); {after} }} }}"
        );
        compile(&source, &[]).unwrap().techniques[0].passes[0].samplers.clone()
    };
    let set = samplers("Texture[0] = <t>; Sampler[1] = (Other); AddressU[2] = Clamp; AddressV[2] = Clamp;", "");
    assert_eq!(set.iter().map(|sampler| sampler.texture).collect::<Vec<_>>(), [Some(0), Some(1), None]);
    assert_eq!([set[0].linear, set[1].linear], [[None; 2], [Some(false), Some(true)]]);
    assert_eq!(set[2].address, [Address::Mirror, Address::Clamp]);
    assert_eq!(samplers("", "Sampler[2] = sampler_state { AddressU = Clamp; };")[2].address[0], Address::Clamp);
}
