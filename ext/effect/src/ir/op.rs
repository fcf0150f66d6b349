#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The bits of a float.
    Constant(u32),
    Parameter(u32),
    /// One of the numbers that the program is given for each vertex or triangle.
    Input(u32),
    /// The pixel's centre.
    X,
    Y,

    Copy,
    Neg,
    Abs,
    Floor,
    Trunc,
    Sqrt,
    Sin,
    Cos,
    Exp2,
    Log2,
    Add,
    Sub,
    /// As in Direct3D 9, zero times anything is zero, even times infinity or NaN.
    Mul,
    /// `Mul` where that rule is known to make no difference, which is quicker.
    PlainMul,
    /// Direct3D 9 multiplies by the reciprocal, so 0 / 0 is 0.
    Div,
    /// These two pass over a NaN, as GPUs do.
    Min,
    Max,
    Atan2,
    Less,
    LessOrEqual,
    Equal,
    MulAdd,
    PlainMulAdd,
    Select,

    Ddx,
    Ddy,
    /// The texel of this sampler at two coordinates.
    Sample(u32),
    /// Red, green, blue or alpha of a texel.
    Channel(u32),

    /// A variable of the loop that follows, with its first value.
    Variable,
    /// Gives the first operand, a `Variable`, the value of the second.
    Assign,
    Loop,
    /// Goes back to the matching `Loop` while its operand is not 0.
    Repeat,
}

impl Op {
    pub fn operand_count(self) -> usize {
        use Op::*;
        match self {
            Constant(_) | Parameter(_) | Input(_) | X | Y | Loop => 0,
            Add | Sub | Mul | PlainMul | Div | Min | Max | Atan2 | Less | LessOrEqual | Equal | Sample(_) | Assign => 2,
            MulAdd | PlainMulAdd | Select => 3,
            _ => 1,
        }
    }

    /// The most that the result can be, without its sign, if that is the most of each operand.
    /// Infinite unless the result is sure to be a finite number.
    pub fn limit(self, [a, b, c]: [f32; 3]) -> f32 {
        /// Far beyond any position, size or slope.
        const GEOMETRY: f32 = 1e6;
        use Op::*;
        let limit = match self {
            Constant(bits) => f32::from_bits(bits).abs(),
            Input(_) | X | Y => GEOMETRY,
            Less | LessOrEqual | Equal | Channel(_) => 1.0,
            Copy | Neg | Abs | Trunc => a,
            Floor | Sin | Cos => a + 1.0,
            Add | Sub => a + b,
            Mul | PlainMul => a * b,
            MulAdd | PlainMulAdd => a * b + c,
            Min | Max => a.max(b),
            Select => b.max(c),
            _ => f32::INFINITY,
        };
        if limit.is_nan() { f32::INFINITY } else { limit }
    }

    /// What each arithmetic operation means; `None` for the others.
    #[inline(always)]
    pub fn apply(self, [a, b, c]: [f32; 3]) -> Option<f32> {
        #[inline(always)]
        fn pick(condition: bool, yes: f32, no: f32) -> f32 {
            if condition { yes } else { no }
        }
        let product = pick((a == 0.0) | (b == 0.0), 0.0, a * b);
        Some(match self {
            Self::Copy => a,
            Self::Neg => -a,
            Self::Abs => a.abs(),
            Self::Floor => a.floor(),
            Self::Trunc => a.trunc(),
            Self::Sqrt => a.sqrt(),
            Self::Sin => a.sin(),
            Self::Cos => a.cos(),
            Self::Exp2 => a.exp2(),
            Self::Log2 => a.log2(),
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => product,
            Self::PlainMul => a * b,
            Self::Div => pick((a == 0.0) | b.is_infinite(), 0.0, a / b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Atan2 => a.atan2(b),
            Self::Less => pick(a < b, 1.0, 0.0),
            Self::LessOrEqual => pick(a <= b, 1.0, 0.0),
            Self::Equal => pick(a == b, 1.0, 0.0),
            Self::MulAdd => product + c,
            Self::PlainMulAdd => a * b + c,
            Self::Select => pick(a != 0.0, b, c),
            _ => return None,
        })
    }
}
