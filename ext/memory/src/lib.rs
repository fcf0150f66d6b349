//! Where sizeable memory comes from, and the count that is kept of it.

mod ledger;
mod limit;
mod list;
mod pixels;
mod surplus;
mod transient;

pub use ledger::{Category, Charge, Counted, Place, Usage, total, usage};
pub use limit::{LimitNote, has_room, limit, set_limit};
pub use list::{List, NoRoom, lists_have_grown, take_list_growth};
pub use pixels::{Pixels, reserve_permanent};
pub use surplus::Surplus;
pub use transient::{Arena, ArenaVec, Loan, release_idle_arenas, reserve_transient, with_arena};
