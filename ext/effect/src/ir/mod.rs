//! The IR: operations on single floats. A condition is 1 or 0, and a texel is four bytes until
//! `Op::Channel` reads it. Loops are the only control flow.

mod builder;
mod machine;
mod op;
mod program;
mod wgsl;

pub use builder::{Builder, Value};
pub use machine::{LANES, Lanes, Machine, Textures};
pub use op::Op;
pub use program::Program;
