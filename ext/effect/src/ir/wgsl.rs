//! A pixel program's body as a WGSL fragment shader.

use super::program::{Instruction, OVERRUN};
use super::{Op, Program};

/// The largest finite float.
const LARGEST: &str = "0x1.fffffep127f";

impl Program {
    /// Added to every sample, in texels, to settle one that falls exactly between two.
    pub const SAMPLE_BIAS: f32 = 1.0 / 1024.0;

    /// The size of the uniform buffer at binding 0. Sampler `n` has its texture at binding
    /// `1 + 2n`, and its state at the next. If it `can_overrun`, a last binding is a `u32` in storage, which it then sets.
    pub fn constant_bytes(&self) -> usize {
        self.setup_outputs().max(1).next_multiple_of(4) * size_of::<f32>()
    }

    /// With `premultiplies`, the colour that it gives is multiplied by its alpha.
    pub fn wgsl(&self, premultiplies: bool) -> String {
        let constants = self.setup_outputs();
        let name = |register: usize| {
            if register < constants { format!("k[{}][{}]", register / 4, register % 4) } else { format!("r{register}") }
        };
        let mut lines = vec![
            "diagnostic(off, derivative_uniformity);".to_owned(),
            format!("@group(0) @binding(0) var<uniform> k: array<vec4f, {}>;", self.constant_bytes() / 16),
        ];
        for n in 0..self.sampler_count {
            lines.push(format!("@group(0) @binding({}) var texture{n}: texture_2d<f32>;", 1 + 2 * n));
            lines.push(format!("@group(0) @binding({}) var sampler{n}: sampler;", 2 + 2 * n));
        }
        if self.can_overrun {
            let binding = 1 + 2 * self.sampler_count;
            lines.push(format!("@group(0) @binding({binding}) var<storage, read_write> overrun: atomic<u32>;"));
        }
        lines.push("@fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {".into());
        // An endless loop in every pixel would make the system reset the GPU. So after one, the others leave theirs.
        let has_failed = if self.can_overrun { "atomicLoad(&overrun) != 0u" } else { "false" };
        lines.push(format!("let has_failed = {has_failed};"));
        lines.extend(
            (constants..self.body.registers).map(|register| format!("var r{register}: f32; var tr{register}: vec4f;")),
        );
        lines.extend(self.body.instructions.iter().map(|instruction| statement(instruction, name)));
        let [red, green, blue, alpha, discarded] = std::array::from_fn(|output| name(self.body.outputs[output]));
        if self.can_overrun {
            lines.push(format!("if {} != 0.0 {{ atomicStore(&overrun, 1u); }}", name(self.body.outputs[OVERRUN])));
            lines.push("if has_failed { discard; }".into());
        }
        // A discard that the program never makes would still cost some GPUs their fastest path.
        if self.can_discard {
            lines.push(format!("if {discarded} != 0.0 {{ discard; }}"));
        }
        lines.push(format!("let color = saturate(vec4({red}, {green}, {blue}, {alpha}));"));
        lines.push(
            if premultiplies { "return vec4(color.rgb * color.a, color.a);\n}" } else { "return color;\n}" }.into(),
        );
        lines.join("\n")
    }
}

fn statement(&Instruction { op, result, operands }: &Instruction, name: impl Fn(usize) -> String) -> String {
    let ([a, b, c], result) = (operands.map(&name), name(result));
    let call = |function: &str| format!("{function}({})", [&*a, &b][..op.operand_count()].join(", "));
    let product = || format!("select({a} * {b}, 0.0, ({a} == 0.0) | ({b} == 0.0))");
    let value = match op {
        Op::Loop => return "loop {".into(),
        Op::Repeat => return format!("if ({a} == 0.0) | has_failed {{ break; }} }}"),
        Op::Sample(n) => {
            let bias = format!("{:?} / vec2f(textureDimensions(texture{n}))", Program::SAMPLE_BIAS);
            return format!("t{result} = textureSampleLevel(texture{n}, sampler{n}, vec2({a}, {b}) + {bias}, 0.0);");
        }
        Op::Channel(channel) => format!("t{a}[{channel}]"),
        Op::X => "at.x".into(),
        Op::Y => "at.y".into(),
        Op::Copy | Op::Variable => a,
        Op::Assign => b,
        Op::Neg => format!("-{a}"),
        Op::Add => format!("{a} + {b}"),
        Op::Sub => format!("{a} - {b}"),
        Op::Mul => product(),
        Op::PlainMul => format!("{a} * {b}"),
        Op::Div => format!("select({a} / {b}, 0.0, ({a} == 0.0) | (abs({b}) > {LARGEST}))"),
        Op::Less => format!("f32({a} < {b})"),
        Op::LessOrEqual => format!("f32({a} <= {b})"),
        Op::Equal => format!("f32({a} == {b})"),
        Op::MulAdd => format!("{} + {c}", product()),
        Op::PlainMulAdd => format!("{a} * {b} + {c}"),
        Op::Select => format!("select({c}, {b}, {a} != 0.0)"),
        Op::Ddx => call("dpdxFine"),
        Op::Ddy => call("dpdyFine"),
        Op::Abs
        | Op::Floor
        | Op::Trunc
        | Op::Sqrt
        | Op::Sin
        | Op::Cos
        | Op::Exp2
        | Op::Log2
        | Op::Min
        | Op::Max
        | Op::Atan2 => call(&format!("{op:?}").to_lowercase()),
        Op::Constant(_) | Op::Parameter(_) | Op::Input(_) => unreachable!("{op:?} is not in a body"),
    };
    format!("{result} = {value};")
}
