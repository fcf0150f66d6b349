//! Walking Arrays inside Arrays.

use magnus::Value;

use super::raw::Array;
use super::{Error, Result, ruby};

/// Far beyond any real list, and shallow enough for the small stack of a Fiber.
const MAX_DEPTH: usize = 100;

/// Visits whatever is not an Array, depth first and by live index, so `visit` may change the Arrays.
#[inline]
pub fn each_leaf(value: Value, visit: &mut impl FnMut(Value) -> Result<()>) -> Result<()> {
    match Array::new(value) {
        Some(array) => descend(array, 0, visit),
        None => visit(value),
    }
}

fn descend(array: Array, depth: usize, visit: &mut impl FnMut(Value) -> Result<()>) -> Result<()> {
    check_depth(depth)?;
    for item in array.iter() {
        match Array::new(item) {
            Some(inner) => descend(inner, depth + 1, visit)?,
            None => visit(item)?,
        }
    }
    Ok(())
}

pub fn check_depth(depth: usize) -> Result<()> {
    if depth < MAX_DEPTH {
        return Ok(());
    }
    Err(Error::new(
        ruby().exception_arg_error(),
        format_args!("an Array contains itself, or is nested over {MAX_DEPTH} deep"),
    ))
}
