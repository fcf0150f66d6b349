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
    /// The `Op::limit` of each node.
    limits: Vec<f32>,
    known: HashMap<Node, Value>,
}

impl Default for Builder {
    fn default() -> Self {
        let mut builder = Self { nodes: Vec::new(), limits: Vec::new(), known: HashMap::default() };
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
        match (op, a, b) {
            (Op::Select, _, _) if b == c => return b,
            (Op::Select, _, _) if self.constant(a).is_some() => {
                return if self.constant(a) == Some(0.0) { c } else { b };
            }
            (Op::Add, Value::ZERO, other) | (Op::Add | Op::Sub, other, Value::ZERO) => return other,
            (Op::Mul, Value::ONE, other) | (Op::Mul | Op::Div, other, Value::ONE) => return other,
            (Op::Mul | Op::Div, Value::ZERO, _) | (Op::Mul, _, Value::ZERO) => return Value::ZERO,
            (Op::Mul, _, _) if self.multiplies_plainly(a, b) => return self.emit(Op::PlainMul, &[a, b]),
            (Op::Ddx | Op::Ddy, _, _) if !varies => return Value::ZERO,
            (Op::Add, _, _) => {
                if let Some(fused) = self.fuse(b, a).or_else(|| self.fuse(a, b)) {
                    return fused;
                }
            }
            _ => {}
        }
        let node = Node { op, operands, varies };
        self.known.get(&node).copied().unwrap_or_else(|| {
            let value = self.push(node);
            self.known.insert(node, value);
            value
        })
    }

    /// For the parts of a loop, which are neither folded nor shared.
    pub fn emit_in_place(&mut self, op: Op, [a, b]: [Value; 2]) -> Value {
        self.push(Node { op, operands: [a, b, Value::ZERO], varies: true })
    }

    fn push(&mut self, node: Node) -> Value {
        self.limits.push(node.op.limit(node.operands.map(|operand| self.limit(operand))));
        self.nodes.push(node);
        Value(self.nodes.len() as u32 - 1)
    }

    fn limit(&self, value: Value) -> f32 {
        self.limits.get(value.0 as usize).copied().unwrap_or(0.0)
    }

    /// Whether zero can never meet infinity or NaN here.
    fn multiplies_plainly(&self, a: Value, b: Value) -> bool {
        let is_ordinary_constant = |value| self.constant(value).is_some_and(f32::is_normal);
        is_ordinary_constant(a) || is_ordinary_constant(b) || self.limit(a).max(self.limit(b)).is_finite()
    }

    /// One instruction for `product + rest`, if `product` is one.
    fn fuse(&mut self, product: Value, rest: Value) -> Option<Value> {
        let Node { op, operands: [a, b, _], varies } = self.node(product);
        let fused = match op {
            Op::Mul if varies => Op::MulAdd,
            Op::PlainMul if varies => Op::PlainMulAdd,
            _ => return None,
        };
        Some(self.emit(fused, &[a, b, rest]))
    }

    /// What a loop computed from its variables is stale once it ends, so it must not be reused.
    pub fn forget_since(&mut self, count: usize) {
        for node in self.nodes[count..].iter().filter(|node| node.varies) {
            self.known.remove(node);
        }
    }

    pub fn undo_since(&mut self, count: usize) {
        self.limits.truncate(count);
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
