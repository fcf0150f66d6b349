//! Compiles Direct3D 9 effect source. The type checker flattens every vector, matrix, struct,
//! call and branch into one IR of scalar operations, which `Program::wgsl` prints for a GPU and
//! `Machine` runs on spans of pixels.

mod error;
mod headroom;
mod ir;
mod lower;
mod pass;
mod syntax;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use ir::{LANES, Lanes, Machine, Program, Textures};
pub use pass::{
    Address, BlendFactor, BlendOp, BlendStates, Effect, Interpolant, Parameter, Pass, PixelInputs, Sampler, Technique,
};

pub const MAX_SOURCE_BYTES: usize = 1 << 20;
/// For one pixel or vertex, in all the loops whose counts are known only at run time. More is an overrun.
pub const MAX_LOOP_TURNS: u32 = 1 << 18;
/// The compiler recurses, within stated depths, and its caller may be on a Fiber's small stack.
const STACK_BYTES: usize = 32 << 20;

/// Only the globals named in `settable` become parameters. The rest keep their initial values, and are folded.
pub fn compile(source: &str, settable: &[String]) -> Result<Effect, Error> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(Error::whole(format!("the source is longer than {MAX_SOURCE_BYTES} bytes")));
    }
    let work =
        || syntax::parse(source).and_then(|unit| lower::effect(&unit, settable)).map_err(|fault| fault.locate(source));
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let outcome = thread.map_err(|cause| Error::whole(format!("the compiler could not start: {cause}")))?.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
