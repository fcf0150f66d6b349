//! Memory for data that lives no longer than one operation.

mod transient;

pub use transient::{Arena, ArenaVec, with_arena};
