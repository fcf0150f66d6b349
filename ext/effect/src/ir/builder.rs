use foldhash::HashMap;

use super::Op;

/// The result of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(super) u32);

impl Value {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub op: Op,
    /// Those that the operation does not take are `Value::ZERO`.
    pub operands: [Value; 3],
    /// Whether it can differ between the pixels of one triangle.
    pub varies: bool,
}

/// Collects instructions, folding constants and reusing what it has already computed.
pub struct Builder {
    pub(super) nodes: Vec<Node>,
    known: HashMap<Node, Value>,
}

impl Default for Builder {
    fn default() -> Self {
        let mut builder = Self { nodes: Vec::new(), known: HashMap::default() };
        builder.number(0.0);
        builder.number(1.0);
        builder
    }
}

impl Builder {
    pub fn instruction_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn number(&mut self, number: f32) -> Value {
        self.emit(Op::Constant(number.to_bits()), &[])
    }

    pub fn constant(&self, value: Value) -> Option<f32> {
        if let Op::Constant(bits) = self.node(value).op { Some(f32::from_bits(bits)) } else { None }
    }

    pub fn emit(&mut self, op: Op, given: &[Value]) -> Value {
        let operands @ [a, b, c] = std::array::from_fn(|index| given.get(index).copied().unwrap_or(Value::ZERO));
        let varies =
            matches!(op, Op::X | Op::Y | Op::Sample(_)) || operands.iter().any(|&operand| self.node(operand).varies);
        if let [Some(a), Some(b), Some(c)] = operands.map(|operand| self.constant(operand))
            && let Some(folded) = op.apply([a, b, c])
        {
            return self.number(folded);
        }
        let product = |value: Value| {
            Some(self.node(value)).filter(|node| node.op == Op::Mul && node.varies).map(|node| node.operands)
        };
        match (op, a, b) {
            (Op::Select, _, _) if b == c => return b,
            (Op::Select, _, _) if self.constant(a).is_some() => {
                return if self.constant(a) == Some(0.0) { c } else { b };
            }
            (Op::Add, Value::ZERO, other) | (Op::Add | Op::Sub, other, Value::ZERO) => return other,
            (Op::Mul, Value::ONE, other) | (Op::Mul | Op::Div, other, Value::ONE) => return other,
            // Direct3D 9 hardware gives 0 even for infinity.
            (Op::Mul, Value::ZERO, _) | (Op::Mul, _, Value::ZERO) => return Value::ZERO,
            (Op::Ddx | Op::Ddy, _, _) if !varies => return Value::ZERO,
            (Op::Add, _, _) => {
                if let Some(([x, y, _], rest)) =
                    product(b).map(|factors| (factors, a)).or(product(a).map(|factors| (factors, b)))
                {
                    return self.emit(Op::MulAdd, &[x, y, rest]);
                }
            }
            _ => {}
        }
        let (node, nodes) = (Node { op, operands, varies }, &mut self.nodes);
        *self.known.entry(node).or_insert_with(|| {
            nodes.push(node);
            Value(nodes.len() as u32 - 1)
        })
    }

    /// For the parts of a loop, which are neither folded nor shared.
    pub fn emit_in_place(&mut self, op: Op, [a, b]: [Value; 2]) -> Value {
        self.nodes.push(Node { op, operands: [a, b, Value::ZERO], varies: true });
        Value(self.nodes.len() as u32 - 1)
    }

    /// What a loop computed from its variables is stale once it ends, so it must not be reused.
    pub fn forget_since(&mut self, count: usize) {
        for node in self.nodes[count..].iter().filter(|node| node.varies) {
            self.known.remove(node);
        }
    }

    pub fn undo_since(&mut self, count: usize) {
        for node in self.nodes.drain(count..) {
            self.known.remove(&node);
        }
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.emit(Op::Select, &[condition, yes, no])
    }

    pub fn and(&mut self, a: Value, b: Value) -> Value {
        self.emit(Op::Mul, &[a, b])
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        match (a, b) {
            (Value::ZERO, other) | (other, Value::ZERO) => other,
            (Value::ONE, _) | (_, Value::ONE) => Value::ONE,
            _ => self.emit(Op::Max, &[a, b]),
        }
    }

    pub fn not(&mut self, condition: Value) -> Value {
        self.emit(Op::Equal, &[condition, Value::ZERO])
    }

    fn node(&self, value: Value) -> Node {
        // Only while the first constant is being made is there nothing to look at.
        self.nodes.get(value.0 as usize).copied().unwrap_or(Node {
            op: Op::Loop,
            operands: [Value::ZERO; 3],
            varies: false,
        })
    }
}
