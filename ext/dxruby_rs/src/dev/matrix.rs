//! `DXRuby::Matrix`. Direct3D's rows, for row vectors, are glam's columns, so only products are reversed.

use std::cell::Cell;

use glam::camera::lh::{proj::directx, view};
use glam::{Mat4, Vec4};
use magnus::{Class, DataTypeFunctions, Object, RArray, RClass, RString, TypedData, Value};

use super::{decimals, require_size, vector};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Error, FromArg, Held, Receiver, Result, functions, make, methods};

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

/// The rows may also come as one Array.
fn initialize(matrix: Held<Matrix>, arguments: &[Value]) -> Result<Value> {
    let array = if let [only] = arguments { Array::new(*only) } else { None };
    let nested = array.filter(|rows| Array::new(rows.at(0)).is_some());
    let size = nested.map_or(arguments.len(), Array::len);
    require_size(SIZE, size, 0..=4)?;
    let mut rows = Mat4::IDENTITY;
    let given_row = |row: usize| nested.map_or_else(|| arguments[row], |rows| rows.at(row));
    for row in 0..size {
        let numbers = Array::from_arg(given_row(row), "each row")?;
        require_size("the length of each row", numbers.len(), size..=size)?;
        for column in 0..size {
            rows.col_mut(row)[column] = f32::from_arg(numbers.at(column), "each element")?;
        }
    }
    matrix.0.set(Parts { rows, size: if size == 0 { 4 } else { size } });
    Ok(matrix.value())
}

fn initialize_copy(matrix: Held<Matrix>, original: Held<Matrix>) -> Result<Value> {
    matrix.0.set(original.parts());
    Ok(matrix.value())
}

fn rows_of(matrix: &Matrix) -> Vec<Vec<f32>> {
    let Parts { rows, size } = matrix.parts();
    (0..size).map(|row| rows.col(row).to_array()[..size].to_vec()).collect()
}

fn to_a(matrix: Held<Matrix>) -> Result<RArray> {
    make::array(rows_of(&matrix).concat())
}

fn to_s(matrix: Held<Matrix>) -> Result<RString> {
    let size = matrix.parts().size;
    let rows: String = rows_of(&matrix).iter().map(|row| decimals(row)).collect();
    make::string(&format!("size = {size},{size} {rows}"))
}

/// The operand is a Matrix or a number.
fn multiply(matrix: Held<Matrix>, operand: Value) -> Result<Matrix> {
    let Parts { rows, size } = matrix.parts();
    let Some(right) = raw::data::<Matrix>(operand).map(|right| right.parts()) else {
        return Ok(Matrix::new(size, rows * f32::from_arg(operand, "operand")?));
    };
    require_size(SIZE, right.size, size..=size)?;
    Ok(Matrix::new(size, right.rows * rows))
}

fn inverse(matrix: Held<Matrix>) -> Result<Matrix> {
    let Parts { rows, size } = matrix.parts();
    Ok(Matrix::new(size, rows.try_inverse().ok_or_else(|| Error::dxruby("this Matrix has no inverse"))?))
}

/// One to three numbers, followed by ones.
fn padded(arguments: &[Value]) -> Result<Vec4> {
    require_size("the number of arguments", arguments.len(), 1..=3)?;
    let mut numbers = Vec4::ONE;
    for (index, &argument) in arguments.iter().enumerate() {
        numbers[index] = f32::from_arg(argument, "each argument")?;
    }
    Ok(numbers)
}

fn translation(offsets: &[Value]) -> Result<Matrix> {
    let last_row = padded(offsets)?;
    let mut rows = Mat4::IDENTITY;
    *rows.col_mut(offsets.len()) = last_row;
    Ok(Matrix::new(offsets.len() + 1, rows))
}

fn scaling(factors: &[Value]) -> Result<Matrix> {
    Ok(Matrix::new(factors.len() + 1, Mat4::from_diagonal(padded(factors)?)))
}

fn rotation(size: usize, build: fn(f32) -> Mat4, degrees: f32) -> Result<Matrix> {
    Ok(Matrix::new(size, build(degrees.to_radians())))
}

fn look_at(eye: vector::Parts, at: vector::Parts, up: vector::Parts) -> Result<Matrix> {
    let [eye, at, up] = [eye, at, up].map(|point| point.components.truncate());
    Ok(Matrix::new(4, view::look_at_mat4(eye, at, up)))
}

fn projection(width: f32, height: f32, near: f32, far: f32) -> Result<Matrix> {
    Ok(Matrix::new(4, directx::frustum(-width / 2.0, width / 2.0, -height / 2.0, height / 2.0, near, far)))
}

fn projection_ortho(width: f32, height: f32, near: f32, far: f32) -> Result<Matrix> {
    Ok(Matrix::new(4, directx::orthographic(-width / 2.0, width / 2.0, -height / 2.0, height / 2.0, near, far)))
}

fn projection_fov(degrees: f32, aspect: f32, near: f32, far: f32) -> Result<Matrix> {
    Ok(Matrix::new(4, directx::perspective(degrees.to_radians(), aspect, near, far)))
}

pub fn init(class: RClass) -> Result<()> {
    class.define_alloc_func::<Matrix>();
    functions!(class.singleton_class()?,
        "translation"(*offsets) => translation,
        "scaling"(*factors) => scaling,
        "rotation"(degrees) => |degrees| rotation(3, Mat4::from_rotation_z, degrees),
        "rotation_x"(degrees) => |degrees| rotation(4, Mat4::from_rotation_x, degrees),
        "rotation_y"(degrees) => |degrees| rotation(4, Mat4::from_rotation_y, degrees),
        "rotation_z"(degrees) => |degrees| rotation(4, Mat4::from_rotation_z, degrees),
        "look_at"(eye, at, up) => look_at,
        "projection"(width, height, near, far) => projection,
        "projection_ortho"(width, height, near, far) => projection_ortho,
        "projection_fov"(degrees, aspect, near, far) => projection_fov,
    )?;
    methods!(class,
        "initialize"(*rows) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "to_a"() => to_a,
        "to_s"() => to_s,
        "*"(operand) => multiply,
        "inverse"() => inverse,
    )
}
