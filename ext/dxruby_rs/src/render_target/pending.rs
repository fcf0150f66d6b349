use graphics::Source;
use graphics::draw::{Queue, SourceIndex};
use magnus::{Value, gc};

/// A target's reservations, and the Ruby values that they refer to.
#[derive(Clone, Default)]
pub struct Pending {
    pub queue: Queue,
    /// The Images and RenderTargets among the queue's sources.
    owners: Vec<Value>,
    decided_owners: usize,
    /// The Array of each of the queue's tile maps.
    pub maps: Vec<Value>,
}

impl Pending {
    /// Keeps `owner` alive for as long as a reservation may read its `source`.
    #[inline(always)]
    pub fn hold(&mut self, owner: Value, source: &Source) -> SourceIndex {
        self.queue.index_of(source, || self.owners.push(owner))
    }

    pub fn decide(&mut self) {
        self.queue.decide();
        self.decided_owners = self.owners.len();
    }

    pub fn discard(&mut self) {
        self.queue.discard();
        self.owners.truncate(self.decided_owners);
        self.maps.truncate(self.queue.grid_count());
    }

    pub fn clear(&mut self) {
        self.queue.clear();
        self.owners.clear();
        self.decided_owners = 0;
        self.maps.clear();
    }

    /// Marking also pins them, so compaction leaves these copies valid.
    pub fn mark(&self, marker: &gc::Marker) {
        self.owners.iter().chain(&self.maps).for_each(|&value| marker.mark(value));
    }
}
