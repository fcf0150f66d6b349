//! The masks of a Job's small shapes, which are all made at once, on several threads, after its quads.

use std::sync::Mutex;

use glam::DAffine2;

use super::{Coverage, Patch};
use crate::shape::{Blur, MaskLayout, Outline, Rasterizer};
use crate::workers::Workers;
use crate::{Cancel, Result, Size, Work};

/// Few enough to share the work evenly, and enough to make taking them cheap.
const ORDERS_AT_ONCE: usize = 8;
/// Flattening and rasterising a small shape.
const WORK_PER_MASK: Work = Work(15_000);

/// A mask that is yet to be made.
pub(super) struct MaskOrder<'a> {
    pub outline: &'a Outline,
    pub to_view: DAffine2,
    pub view: Size,
    pub blur: Option<Blur>,
    pub mask: &'a mut [u8],
    /// The index of the patch that waits for it.
    pub patch: usize,
}

impl MaskOrder<'_> {
    fn fill(&mut self, rasterizer: &mut Rasterizer) -> Result<()> {
        match self.blur {
            Some(blur) => blur.fill_mask(rasterizer, self.outline, self.to_view, self.view, self.mask),
            None => rasterizer.fill_mask(self.outline, self.to_view, self.view, self.mask),
        }
    }
}

/// Makes the masks, and gives each to its patch.
pub(super) fn make_masks<'a>(
    orders: &'a mut [MaskOrder<'a>],
    patches: &mut [Patch<'a>],
    cancel: &Cancel,
) -> Result<()> {
    if orders.is_empty() {
        return Ok(());
    }
    let work: Work = orders.iter().map(|order| WORK_PER_MASK + Work::of_pixels(order.view)).sum();
    let helpers = usize::try_from(work.0 / Work::SMALL.0).unwrap_or(usize::MAX).min(orders.len() - 1);
    let at_once = (orders.len() / (2 * Workers::shared().count())).clamp(1, ORDERS_AT_ONCE);
    let waiting = Mutex::new(orders.chunks_mut(at_once));
    let next_orders = || waiting.lock().ok()?.next().filter(|_| !cancel.is_requested());
    let failure = std::sync::OnceLock::new();
    Workers::shared().run(helpers, &|| {
        let mut rasterizer = Rasterizer::default();
        if let Err(error) = std::iter::from_fn(next_orders).flatten().try_for_each(|order| order.fill(&mut rasterizer))
        {
            failure.get_or_init(|| error);
        }
    });
    failure.into_inner().map_or_else(|| cancel.check(), Err)?;
    for order in orders {
        patches[order.patch].coverage =
            Coverage::Mask { pixels: order.mask, stride: MaskLayout::of(order.view).stride };
    }
    Ok(())
}
