//! `DXRuby::Vector`.

use std::cell::Cell;

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};
use magnus::value::ReprValue;
use magnus::{Class, DataTypeFunctions, Object, RArray, RClass, RString, TypedData, Value};

use super::matrix::Matrix;
use super::{decimals, require_size};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Error, FromArg, Held, Receiver, Result, functions, make, methods, ruby};

const SIZE: &str = "the size of this Vector";

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::Vector", free_immediately, wb_protected)]
pub struct Vector(Cell<Parts>);

impl DataTypeFunctions for Vector {}

impl Receiver for Vector {
    const DESCRIPTION: &str = "a Vector";
}

/// What a Vector holds. As a parameter, it takes any Vector.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Parts {
    /// Zero from `size` on.
    pub components: Vec4,
    size: usize,
}

impl FromArg for Parts {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Ok(Vector::of(value, name)?.0.get())
    }
}

impl Parts {
    fn used(self) -> glam::BVec4A {
        Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat(self.size as f32))
    }

    /// A Vector of this size.
    fn with(self, components: Vec4) -> Vector {
        Vector(Cell::new(Self { components: Vec4::select(self.used(), components, Vec4::ZERO), ..self }))
    }

    fn resized(self, size: usize) -> Vector {
        Self { size, ..self }.with(self.components)
    }
}

impl Vector {
    pub fn collect(numbers: impl Iterator<Item = Result<f32>>) -> Result<Self> {
        let mut parts = Parts::default();
        for number in numbers {
            require_size(SIZE, parts.size + 1, 0..=4)?;
            parts.components[parts.size] = number?;
            parts.size += 1;
        }
        Ok(Self(Cell::new(parts)))
    }
}

fn numbers(values: impl Iterator<Item = Value>) -> Result<Parts> {
    Ok(Vector::collect(values.map(|value| f32::from_arg(value, "each component")))?.0.get())
}

/// The components may also come as one Array.
fn initialize(vector: Held<Vector>, components: &[Value]) -> Result<Value> {
    let array = if let [only] = components { Array::new(*only) } else { None };
    let parts = match array {
        Some(array) => require_size(SIZE, array.len(), 1..=4).and_then(|()| numbers(array.iter()))?,
        None => numbers(components.iter().copied())?,
    };
    set(vector, parts)
}

fn set(vector: Held<Vector>, parts: Parts) -> Result<Value> {
    vector.0.set(parts);
    Ok(vector.value())
}

/// The operand is a Vector or a number. Components that it lacks stay as they are.
fn combine(left: Parts, operand: Value, operator: fn(Vec4, Vec4) -> Vec4) -> Result<Vector> {
    Ok(left.with(match raw::data::<Vector>(operand).map(|right| right.0.get()) {
        Some(right) => Vec4::select(right.used(), operator(left.components, right.components), left.components),
        None => operator(left.components, Vec4::splat(f32::from_arg(operand, "operand")?)),
    }))
}

fn multiply(mut row: Parts, operand: Value) -> Result<Vector> {
    if let Some(matrix) = raw::data::<Matrix>(operand).map(|matrix| matrix.parts()) {
        require_size(SIZE, row.size, matrix.size - 1..=matrix.size)?;
        if row.size < matrix.size {
            row.components[row.size] = 1.0;
        }
        return Ok(row.with(matrix.rows * row.components));
    }
    if raw::data::<Vector>(operand).is_none() && !operand.is_kind_of(ruby().class_numeric()) {
        return Err(Error::dxruby("a Vector can be multiplied by a number, a Vector or a Matrix"));
    }
    combine(row, operand, |left, right| left * right)
}

/// An offset that may be left out, but not be nil.
struct Offset(f32);

impl FromArg for Offset {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        f32::from_arg(value, name).map(Self)
    }

    fn omitted(_: &str) -> Result<Self> {
        Ok(Self(0.0))
    }
}

fn translate(vector: Parts, x: Offset, y: Offset, z: Offset, w: Offset) -> Result<Vector> {
    Ok(vector.with(vector.components + Vec4::new(x.0, y.0, z.0, w.0)))
}

fn rotate(vector: Parts, degrees: f32, centre: Option<Parts>) -> Result<Vector> {
    [Some(vector), centre].into_iter().flatten().try_for_each(|parts| require_size(SIZE, parts.size, 2..=3))?;
    let centre = centre.unwrap_or_default().components.xy();
    let turned = Vec2::from_angle(degrees.to_radians()).rotate(vector.components.xy() - centre) + centre;
    Ok(vector.with(vector.components.with_xy(turned)))
}

fn rotate_by(vector: Parts, rotation: fn(f32) -> Mat4, degrees: f32) -> Result<Vector> {
    require_size(SIZE, vector.size, 3..=4)?;
    Ok(vector.with(rotation(degrees.to_radians()) * vector.components))
}

fn angle_to(vector: Parts, point: Parts) -> Result<f32> {
    Ok((point.components - vector.components).xy().to_angle().to_degrees())
}

fn cross_product(first: Parts, second: Parts) -> Result<Vector> {
    let components = first.components.xyz().cross(second.components.xyz()).extend(0.0);
    Ok(Vector(Cell::new(Parts { components, size: 3 })))
}

fn equals(vector: Parts, other: Value) -> Result<bool> {
    Ok(raw::data::<Vector>(other).is_some_and(|other| other.0.get() == vector))
}

fn to_a(vector: Parts) -> Result<RArray> {
    make::array(vector.components.to_array().into_iter().take(vector.size))
}

fn to_s(vector: Parts) -> Result<RString> {
    make::string(&format!("size = {} {}", vector.size, decimals(&vector.components.to_array()[..vector.size])))
}

pub fn init(class: RClass) -> Result<()> {
    class.define_alloc_func::<Vector>();
    functions!(class.singleton_class()?,
        "distance"(first, second) => |first: Parts, second: Parts| Ok(first.components.distance(second.components)),
        "dot_product"(first, second) => |first: Parts, second: Parts| Ok(first.components.dot(second.components)),
        "cross_product"(first, second) => cross_product,
    )?;
    methods!(class,
        "initialize"(*components) => initialize,
        "initialize_copy"(original) => set,
        "x"() => |vector: Parts| Ok(vector.components.x),
        "y"() => |vector: Parts| Ok(vector.components.y),
        "z"() => |vector: Parts| Ok(vector.components.z),
        "w"() => |vector: Parts| Ok(vector.components.w),
        "xy"() => |vector: Parts| Ok(vector.resized(2)),
        "xyz"() => |vector: Parts| Ok(vector.resized(3)),
        "size"() => |vector: Parts| Ok(vector.size as f64),
        "to_a"() => to_a,
        "to_s"() => to_s,
        "=="(other) => equals,
        "+"(operand) => |vector, operand| combine(vector, operand, |left, right| left + right),
        "-"(operand) => |vector, operand| combine(vector, operand, |left, right| left - right),
        "/"(operand) => |vector, operand| combine(vector, operand, |left, right| left / right),
        "*"(operand) => multiply,
        "-@"() => |vector: Parts| Ok(vector.with(-vector.components)),
        "translate"([x, y, z, w]) => translate,
        "normalize"() => |vector: Parts| Ok(vector.with(vector.components.normalize_or_zero())),
        "angle_to"(point) => angle_to,
        "rotate"(degrees, [center]) => rotate,
        "rotate_x"(degrees) => |vector, degrees| rotate_by(vector, Mat4::from_rotation_x, degrees),
        "rotate_y"(degrees) => |vector, degrees| rotate_by(vector, Mat4::from_rotation_y, degrees),
        "rotate_z"(degrees) => |vector, degrees| rotate_by(vector, Mat4::from_rotation_z, degrees),
    )
}
