//! `DXRuby::Matrix`. Direct3D's rows, for row vectors, are glam's columns, so only products are reversed.

use std::cell::Cell;

use glam::camera::lh::{proj::directx, view};
use glam::{Mat4, Vec4};
use magnus::{Class, DataTypeFunctions, Object, RClass, TypedData, Value};

use super::{decimals, require_size, vector};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Call, Error, FromArg, Receiver, Result, methods};

const SIZE: &str = "the size of this Matrix";

#[derive(TypedData)]
#[magnus(class = "DXRuby::Matrix", free_immediately, wb_protected)]
pub struct Matrix(Cell<Parts>);

impl DataTypeFunctions for Matrix {}

impl Receiver for Matrix {
    const DESCRIPTION: &str = "a Matrix";
}

#[derive(Clone, Copy)]
pub struct Parts {
    /// A smaller matrix is the top left of an identity, where products and inverses work on it unchanged.
    pub rows: Mat4,
    pub size: usize,
}

impl Default for Matrix {
    fn default() -> Self {
        Self::new(4, Mat4::IDENTITY)
    }
}

impl Matrix {
    fn new(size: usize, from: Mat4) -> Self {
        let mut rows = Mat4::IDENTITY;
        for (row, column) in (0..size * size).map(|index| (index / size, index % size)) {
            rows.col_mut(row)[column] = from.col(row)[column];
        }
        Self(Cell::new(Parts { rows, size }))
    }

    pub fn parts(&self) -> Parts {
        self.0.get()
    }
}

fn own(call: Call) -> Result<Parts> {
    call.receiver().map(Matrix::parts)
}

fn rows_of(call: Call) -> Result<Vec<Vec<f32>>> {
    own(call).map(|Parts { rows, size }| (0..size).map(|row| rows.col(row).to_array()[..size].to_vec()).collect())
}

fn initialize(call: Call) -> Result<Value> {
    let nested = call
        .args
        .first()
        .and_then(|&first| Array::new(first))
        .filter(|rows| call.args.len() == 1 && Array::new(rows.at(0)).is_some());
    let size = nested.map_or(call.args.len(), Array::len);
    require_size(SIZE, size, 0..=4)?;
    let mut rows = Mat4::IDENTITY;
    for row in 0..size {
        let numbers = Array::from_arg(nested.map_or_else(|| call.args[row], |rows| rows.at(row)), "each row")?;
        require_size("the length of each row", numbers.len(), size..=size)?;
        for column in 0..size {
            rows.col_mut(row)[column] = f32::from_arg(numbers.at(column), "each element")?;
        }
    }
    call.receiver::<Matrix>()?.0.set(Parts { rows, size: if size == 0 { 4 } else { size } });
    Ok(call.this)
}

fn multiply(call: Call) -> Result<Matrix> {
    let Parts { rows, size } = own(call)?;
    let Some(right) = raw::data::<Matrix>(call.args[0]).map(Matrix::parts) else {
        return Ok(Matrix::new(size, rows * call.get::<f32>(0, "the operand")?));
    };
    require_size(SIZE, right.size, size..=size)?;
    Ok(Matrix::new(size, right.rows * rows))
}

fn inverse(call: Call) -> Result<Matrix> {
    let Parts { rows, size } = own(call)?;
    Ok(Matrix::new(size, rows.try_inverse().ok_or_else(|| Error::dxruby("this Matrix has no inverse"))?))
}

/// `build` gets the arguments followed by ones, and how many there were.
fn one_size_larger(call: Call, build: fn(Vec4, usize) -> Mat4) -> Result<Matrix> {
    let (count, mut numbers) = (call.args.len(), Vec4::ONE);
    require_size("the number of arguments", count, 1..=3)?;
    for index in 0..count {
        numbers[index] = call.get(index, "each argument")?;
    }
    Ok(Matrix::new(count + 1, build(numbers, count)))
}

fn translation(last_row: Vec4, index: usize) -> Mat4 {
    let mut rows = Mat4::IDENTITY;
    *rows.col_mut(index) = last_row;
    rows
}

fn rotation(call: Call, size: usize, build: fn(f32) -> Mat4) -> Result<Matrix> {
    Ok(Matrix::new(size, build(call.get::<f32>(0, "degrees")?.to_radians())))
}

fn look_at(call: Call) -> Result<Matrix> {
    let point = |index, name| call.get::<vector::Parts>(index, name).map(|parts| parts.components.truncate());
    Ok(Matrix::new(4, view::look_at_mat4(point(0, "eye")?, point(1, "at")?, point(2, "up")?)))
}

fn projection(call: Call, build: fn([f32; 2], f32, f32) -> Mat4) -> Result<Matrix> {
    Ok(Matrix::new(
        4,
        build(call.pair(0, ["the first argument", "the second argument"])?, call.get(2, "near")?, call.get(3, "far")?),
    ))
}

pub fn init(class: RClass) -> Result<()> {
    class.define_alloc_func::<Matrix>();
    methods!(class.singleton_class()?,
        "translation" 0..=usize::MAX => |call| one_size_larger(call, translation),
        "scaling" 0..=usize::MAX => |call| one_size_larger(call, |numbers, _| Mat4::from_diagonal(numbers)),
        "rotation" 1..=1 => |call| rotation(call, 3, Mat4::from_rotation_z),
        "rotation_x" 1..=1 => |call| rotation(call, 4, Mat4::from_rotation_x),
        "rotation_y" 1..=1 => |call| rotation(call, 4, Mat4::from_rotation_y),
        "rotation_z" 1..=1 => |call| rotation(call, 4, Mat4::from_rotation_z),
        "look_at" 3..=3 => look_at,
        "projection" 4..=4 => |call| projection(call, |[w, h], near, far| directx::frustum(-w / 2.0, w / 2.0, -h / 2.0, h / 2.0, near, far)),
        "projection_ortho" 4..=4 => |call| projection(call, |[w, h], near, far| directx::orthographic(-w / 2.0, w / 2.0, -h / 2.0, h / 2.0, near, far)),
        "projection_fov" 4..=4 => |call| projection(call, |[degrees, aspect], near, far| directx::perspective(degrees.to_radians(), aspect, near, far)),
    );
    methods!(class,
        "initialize" 0..=usize::MAX => initialize,
        "initialize_copy" 1..=1 => |call| Ok(call.receiver::<Matrix>()?.0.replace(Matrix::of(call.args[0], "the original")?.parts()).size),
        "to_a" 0..=0 => |call| Ok(rows_of(call)?.concat()),
        "to_s" 0..=0 => |call| rows_of(call).map(|rows| format!("size = {0},{0} {1}", rows.len(), rows.iter().map(|row| decimals(row)).collect::<String>())),
        "*" 1..=1 => multiply,
        "inverse" 0..=0 => inverse,
    );
    Ok(())
}
