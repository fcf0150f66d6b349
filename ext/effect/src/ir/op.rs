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
    /// Halves go to the even neighbour.
    Round,
    Sqrt,
    Sin,
    Cos,
    Exp2,
    Log2,
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    Atan2,
    Less,
    LessOrEqual,
    Equal,
    MulAdd,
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
            Add | Sub | Mul | Div | Min | Max | Atan2 | Less | LessOrEqual | Equal | Sample(_) | Assign => 2,
            MulAdd | Select => 3,
            _ => 1,
        }
    }

    /// What each arithmetic operation means; `None` for the others.
    #[inline(always)]
    pub fn apply(self, [a, b, c]: [f32; 3]) -> Option<f32> {
        #[inline(always)]
        fn pick(condition: bool, yes: f32, no: f32) -> f32 {
            if condition { yes } else { no }
        }
        Some(match self {
            Self::Copy => a,
            Self::Neg => -a,
            Self::Abs => a.abs(),
            Self::Floor => a.floor(),
            Self::Trunc => a.trunc(),
            Self::Round => a.round_ties_even(),
            Self::Sqrt => a.sqrt(),
            Self::Sin => a.sin(),
            Self::Cos => a.cos(),
            Self::Exp2 => a.exp2(),
            Self::Log2 => a.log2(),
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Min => pick(a < b, a, b),
            Self::Max => pick(a > b, a, b),
            Self::Atan2 => a.atan2(b),
            Self::Less => pick(a < b, 1.0, 0.0),
            Self::LessOrEqual => pick(a <= b, 1.0, 0.0),
            Self::Equal => pick(a == b, 1.0, 0.0),
            Self::MulAdd => a * b + c,
            Self::Select => pick(a != 0.0, b, c),
            _ => return None,
        })
    }
}
