//! The list of live targets. It knows, weakly, each one's picture if that was made on a device, so
//! that the engine can rebuild their textures after a loss and copy them when the journal grows.

use std::sync::{Arc, LazyLock, Weak};

use fork::Lock;
use slotmap::{SlotMap, new_key_type};

use super::Picture;

new_key_type! { pub(crate) struct TargetId; }

static TARGETS: LazyLock<Lock<SlotMap<TargetId, Weak<Picture>>>> = LazyLock::new(Lock::default);

pub(super) fn enter() -> TargetId {
    TARGETS.lock().insert(Weak::new())
}

pub(super) fn leave(target: TargetId) {
    TARGETS.lock().remove(target);
}

pub(crate) fn count() -> usize {
    TARGETS.lock().len()
}

/// Notes that a device has made `picture`.
pub(crate) fn note(picture: &Arc<Picture>) {
    if let Some(entry) = TARGETS.lock().get_mut(picture.target).filter(|_| !picture.is_retired()) {
        *entry = Arc::downgrade(picture);
    }
}

/// The present pictures that a device has made, and that have no pixels in main memory.
pub(crate) fn journalled_pictures() -> Vec<Arc<Picture>> {
    let mut pictures: Vec<_> = TARGETS.lock().values().filter_map(Weak::upgrade).collect();
    pictures.retain(|picture| picture.pixels().is_none() && !picture.is_retired());
    pictures
}
