use std::rc::Rc;

use crate::error::Position;

/// In the order in which mixed operands are promoted. Direct3D 9 holds all three as floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Single,
    Vector(usize),
    /// Rows, then columns.
    Matrix(usize, usize),
}

#[derive(Clone)]
pub enum TypeName<'s> {
    Void,
    Numeric(Scalar, Shape),
    Struct(Rc<StructDefinition<'s>>),
    Sampler,
    Texture,
    Text,
}

pub struct StructDefinition<'s> {
    pub name: &'s str,
    pub fields: Vec<Variable<'s>>,
}

pub struct Expr<'s> {
    pub at: Position,
    pub kind: ExprKind<'s>,
}

pub enum ExprKind<'s> {
    Number(f64, Scalar),
    Text,
    Name(&'s str),
    Unary(&'s str, Box<Expr<'s>>),
    /// The comma too.
    Binary(&'s str, Box<[Expr<'s>; 2]>),
    /// The operator before the `=`, or `""`. `++x` is `x += 1`.
    Assign(&'s str, Box<[Expr<'s>; 2]>),
    /// `x++` and `x--`: the assignment, and the value from before it.
    Postfix(&'s str, Box<[Expr<'s>; 2]>),
    Choice(Box<[Expr<'s>; 3]>),
    Call(&'s str, Vec<Expr<'s>>),
    Construct(TypeName<'s>, Vec<Expr<'s>>),
    Cast(TypeName<'s>, Box<Expr<'s>>),
    Member(Box<Expr<'s>>, &'s str),
    Index(Box<[Expr<'s>; 2]>),
    /// `{ a, b }`
    List(Vec<Expr<'s>>),
    SamplerState(Vec<State<'s>>),
    /// `compile ps_2_0 name(arguments)`
    Compile(&'s str, &'s str, Vec<Expr<'s>>),
}

#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    pub is_static: bool,
    pub is_const: bool,
    pub is_uniform: bool,
    pub is_in: bool,
    pub is_out: bool,
}

/// A global, local, field or parameter.
pub struct Variable<'s> {
    pub at: Position,
    pub modifiers: Modifiers,
    pub type_name: TypeName<'s>,
    pub name: &'s str,
    /// `None` for `[]`.
    pub lengths: Vec<Option<Expr<'s>>>,
    pub semantic: Option<&'s str>,
    pub register: Option<&'s str>,
    pub value: Option<Expr<'s>>,
}

pub struct Stmt<'s> {
    pub at: Position,
    pub kind: StmtKind<'s>,
}

pub enum StmtKind<'s> {
    Block(Vec<Stmt<'s>>),
    Declare(Vec<Variable<'s>>),
    Evaluate(Expr<'s>),
    If(Expr<'s>, Box<[Stmt<'s>; 2]>),
    Loop(Box<Loop<'s>>),
    Return(Option<Expr<'s>>),
    Break,
    Continue,
    Discard,
}

pub struct Loop<'s> {
    pub start: Option<Stmt<'s>>,
    pub condition: Option<Expr<'s>>,
    pub step: Option<Expr<'s>>,
    pub body: Stmt<'s>,
    /// `do`: the condition comes after the body.
    pub tests_last: bool,
}

pub struct Function<'s> {
    /// Its name, and the type and semantic of its result.
    pub head: Variable<'s>,
    pub parameters: Vec<Variable<'s>>,
    pub body: Stmt<'s>,
}

pub struct State<'s> {
    pub at: Position,
    pub name: &'s str,
    /// The stage or the like, as in `Texture[1]`; 0 without one.
    pub index: usize,
    pub value: Expr<'s>,
}

pub struct Technique<'s> {
    pub name: &'s str,
    pub passes: Vec<Vec<State<'s>>>,
}

#[derive(Default)]
pub struct Unit<'s> {
    pub globals: Vec<Variable<'s>>,
    pub functions: Vec<Function<'s>>,
    pub techniques: Vec<Technique<'s>>,
    pub end: Position,
}
