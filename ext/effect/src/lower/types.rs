use std::fmt;
use std::rc::Rc;

use crate::ir::Value;
pub use crate::syntax::tree::{Scalar, Shape};

#[derive(Clone, PartialEq)]
pub enum Type {
    Void,
    Numeric(Scalar, Shape),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
    /// Its one value is the constant number of its declaration.
    Sampler,
    /// A texture or a string, which only states can name.
    Opaque,
}

#[derive(PartialEq)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Field>,
    pub size: usize,
}

#[derive(PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub semantic: Option<String>,
}

/// A value of any type, as its scalars in order. A matrix lies row by row.
#[derive(Clone)]
pub struct Typed {
    pub ty: Type,
    pub values: Vec<Value>,
}

impl Typed {
    pub const VOID: Self = Self { ty: Type::Void, values: Vec::new() };

    pub fn single(scalar: Scalar, value: Value) -> Self {
        Self { ty: Type::Numeric(scalar, Shape::Single), values: vec![value] }
    }

    pub fn floats(values: Vec<Value>) -> Self {
        Self { ty: Type::Numeric(Scalar::Float, Shape::of_length(values.len())), values }
    }
}

impl Shape {
    pub fn of_length(length: usize) -> Self {
        if length == 1 { Self::Single } else { Self::Vector(length) }
    }

    /// A vector is one row.
    pub fn sides(self) -> (usize, usize) {
        match self {
            Self::Single => (1, 1),
            Self::Vector(length) => (1, length),
            Self::Matrix(rows, columns) => (rows, columns),
        }
    }

    pub fn size(self) -> usize {
        self.sides().0 * self.sides().1
    }

    /// What two operands are brought to: one number spreads, and otherwise the larger is cut down.
    pub fn meet(self, other: Self) -> Self {
        match (self, other) {
            (one, many) | (many, one) if one.size() == 1 => many,
            (Self::Matrix(a, b), Self::Matrix(c, d)) => Self::Matrix(a.min(c), b.min(d)),
            _ => Self::Vector(self.size().min(other.size())),
        }
    }

    /// For each scalar of `to`, the one of this shape that it takes; `None` if HLSL has no such conversion.
    pub fn mapping(self, to: Self) -> Option<Vec<usize>> {
        let ((rows, columns), (to_rows, to_columns), indices) = (self.sides(), to.sides(), 0..to.size());
        match (self, to) {
            _ if self.size() == 1 => Some(vec![0; to.size()]),
            (Self::Matrix(..), Self::Matrix(..)) => (to_rows <= rows && to_columns <= columns)
                .then(|| indices.map(|i| i / to_columns * columns + i % to_columns).collect()),
            _ => {
                let in_line = rows.min(columns) == 1 && to_rows.min(to_columns) == 1;
                (to.size() == self.size() || to.size() == 1 || (in_line && to.size() < self.size()))
                    .then(|| indices.collect())
            }
        }
    }
}

impl Type {
    pub fn size(&self) -> usize {
        match self {
            Self::Void | Self::Opaque => 0,
            Self::Sampler => 1,
            Self::Numeric(_, shape) => shape.size(),
            Self::Array(element, length) => element.size() * length,
            Self::Struct(definition) => definition.size,
        }
    }

    /// The kind of each of its scalars.
    pub fn scalars(&self) -> Vec<Scalar> {
        match self {
            Self::Numeric(scalar, shape) => vec![*scalar; shape.size()],
            Self::Array(element, length) => element.scalars().repeat(*length),
            Self::Struct(definition) => definition.fields.iter().flat_map(|field| field.ty.scalars()).collect(),
            _ => vec![Scalar::Float; self.size()],
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Sampler => f.write_str("sampler"),
            Self::Opaque => f.write_str("texture or string"),
            Self::Struct(definition) => f.write_str(&definition.name),
            Self::Array(element, length) => write!(f, "{element}[{length}]"),
            Self::Numeric(scalar, shape) => {
                f.write_str(&format!("{scalar:?}").to_lowercase())?;
                match shape {
                    Shape::Single => Ok(()),
                    Shape::Vector(length) => write!(f, "{length}"),
                    Shape::Matrix(rows, columns) => write!(f, "{rows}x{columns}"),
                }
            }
        }
    }
}
