//! `DXRuby::Vector`.

use std::cell::Cell;

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};
use magnus::value::ReprValue;
use magnus::{Class, DataTypeFunctions, Object, RClass, TypedData, Value};

use super::matrix::Matrix;
use super::{decimals, require_size};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Call, Error, FromArg, Receiver, Result, methods, ruby};

const SIZE: &str = "the size of this Vector";

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::Vector", free_immediately, wb_protected)]
pub struct Vector(Cell<Parts>);

impl DataTypeFunctions for Vector {}

impl Receiver for Vector {
    const DESCRIPTION: &str = "a Vector";
}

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
            (parts.components[parts.size], parts.size) = (number?, parts.size + 1);
        }
        Ok(Self(Cell::new(parts)))
    }
}

fn own(call: Call) -> Result<Parts> {
    Parts::from_arg(call.this, "the receiver")
}

fn numbers(values: impl Iterator<Item = Value>) -> Result<Vector> {
    Vector::collect(values.map(|value| f32::from_arg(value, "each component")))
}

fn initialize(call: Call) -> Result<Value> {
    let vector = match call.args.first().and_then(|&first| Array::new(first)).filter(|_| call.args.len() == 1) {
        Some(array) => require_size(SIZE, array.len(), 1..=4).and_then(|()| numbers(array.iter())),
        None => numbers(call.args.iter().copied()),
    };
    call.receiver::<Vector>()?.0.set(vector?.0.get());
    Ok(call.this)
}

/// Components that the other Vector lacks stay as they are.
fn combine(call: Call, operator: fn(Vec4, Vec4) -> Vec4) -> Result<Vector> {
    let left = own(call)?;
    Ok(left.with(match raw::data::<Vector>(call.args[0]).map(|right| right.0.get()) {
        Some(right) => Vec4::select(right.used(), operator(left.components, right.components), left.components),
        None => operator(left.components, Vec4::splat(call.get(0, "the operand")?)),
    }))
}

fn multiply(call: Call) -> Result<Vector> {
    let operand = call.args[0];
    if let Some(matrix) = raw::data::<Matrix>(operand).map(Matrix::parts) {
        let mut row = own(call)?;
        require_size(SIZE, row.size, matrix.size - 1..=matrix.size)?;
        if row.size < matrix.size {
            row.components[row.size] = 1.0;
        }
        return Ok(row.with(matrix.rows * row.components));
    }
    if raw::data::<Vector>(operand).is_none() && !operand.is_kind_of(ruby().class_numeric()) {
        return Err(Error::dxruby("a Vector can be multiplied by a number, a Vector or a Matrix"));
    }
    combine(call, |left, right| left * right)
}

fn translate(call: Call) -> Result<Vector> {
    let (parts, offsets) = (own(call)?, numbers(call.args.iter().copied())?.0.get());
    Ok(parts.with(parts.components + offsets.components))
}

fn rotate(call: Call) -> Result<Vector> {
    let (parts, centre) = (own(call)?, call.get::<Option<Parts>>(1, "the centre")?);
    [Some(parts), centre].into_iter().flatten().try_for_each(|vector| require_size(SIZE, vector.size, 2..=3))?;
    let (turn, centre) =
        (Vec2::from_angle(call.get::<f32>(0, "degrees")?.to_radians()), centre.unwrap_or_default().components.xy());
    Ok(parts.with(parts.components.with_xy(turn.rotate(parts.components.xy() - centre) + centre)))
}

fn rotate_around(call: Call, rotation: fn(f32) -> Mat4) -> Result<Vector> {
    let parts = own(call)?;
    require_size(SIZE, parts.size, 3..=4)?;
    Ok(parts.with(rotation(call.get::<f32>(0, "degrees")?.to_radians()) * parts.components))
}

fn between<R>(call: Call, measure: fn(Vec4, Vec4) -> R) -> Result<R> {
    call.pair::<Parts>(0, ["the first Vector", "the second Vector"]).map(|[a, b]| measure(a.components, b.components))
}

fn to_a(call: Call) -> Result<Vec<f32>> {
    own(call).map(|parts| parts.components.to_array()[..parts.size].to_vec())
}

pub fn init(class: RClass) -> Result<()> {
    class.define_alloc_func::<Vector>();
    methods!(class.singleton_class()?,
        "distance" 2..=2 => |call| between(call, Vec4::distance),
        "dot_product" 2..=2 => |call| between(call, Vec4::dot),
        "cross_product" 2..=2 => |call| between(call, |a, b| Parts { components: a.xyz().cross(b.xyz()).extend(0.0), size: 3 }.resized(3)),
    );
    methods!(class,
        "initialize" 0..=usize::MAX => initialize,
        "initialize_copy" 1..=1 => |call| Ok(call.receiver::<Vector>()?.0.replace(call.get(0, "the original")?).size),
        "x" 0..=0 => |call| Ok(own(call)?.components.x),
        "y" 0..=0 => |call| Ok(own(call)?.components.y),
        "z" 0..=0 => |call| Ok(own(call)?.components.z),
        "w" 0..=0 => |call| Ok(own(call)?.components.w),
        "xy" 0..=0 => |call| Ok(own(call)?.resized(2)),
        "xyz" 0..=0 => |call| Ok(own(call)?.resized(3)),
        "size" 0..=0 => |call| Ok(own(call)?.size as f64),
        "to_a" 0..=0 => to_a,
        "to_s" 0..=0 => |call| to_a(call).map(|numbers| format!("size = {} {}", numbers.len(), decimals(&numbers))),
        "==" 1..=1 => |call| Ok(raw::data::<Vector>(call.args[0]).map(|other| other.0.get()) == Some(own(call)?)),
        "+" 1..=1 => |call| combine(call, |left, right| left + right),
        "-" 1..=1 => |call| combine(call, |left, right| left - right),
        "/" 1..=1 => |call| combine(call, |left, right| left / right),
        "*" 1..=1 => multiply,
        "-@" 0..=0 => |call| own(call).map(|parts| parts.with(-parts.components)),
        "translate" 0..=4 => translate,
        "normalize" 0..=0 => |call| own(call).map(|parts| parts.with(parts.components.normalize_or_zero())),
        "angle_to" 1..=1 => |call| Ok((call.get::<Parts>(0, "the point")?.components - own(call)?.components).xy().to_angle().to_degrees()),
        "rotate" 1..=2 => rotate,
        "rotate_x" 1..=1 => |call| rotate_around(call, Mat4::from_rotation_x),
        "rotate_y" 1..=1 => |call| rotate_around(call, Mat4::from_rotation_y),
        "rotate_z" 1..=1 => |call| rotate_around(call, Mat4::from_rotation_z),
    );
    Ok(())
}
