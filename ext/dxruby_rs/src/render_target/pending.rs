use graphics::Source;
use graphics::draw::{Queue, SourceIndex, Transform};
use graphics::image::Point;
use magnus::{Value, gc};

use super::Placement;

/// A target's reservations, and the Ruby values that they refer to.
#[derive(Clone, Default)]
pub struct Pending {
    pub queue: Queue,
    /// The Images and RenderTargets among the queue's sources.
    owners: Vec<Value>,
    /// The Array of each of the queue's tile maps.
    pub maps: Vec<Value>,
    /// The copied values of every shaded draw, end to end, and where those of each start.
    shader_values: Vec<Value>,
    shader_starts: Vec<usize>,
    /// The lengths of `owners`, `shader_values` and `shader_starts` at the last `decide`.
    decided: [usize; 3],
}

impl Pending {
    /// Keeps `owner` alive for as long as a reservation may read its `source`.
    #[inline(always)]
    pub fn hold(&mut self, owner: Value, source: &Source) -> SourceIndex {
        self.queue.index_of(source, || self.owners.push(owner))
    }

    /// Reserves a draw as `draw_ex` does.
    #[inline(always)]
    pub fn place(
        &mut self,
        at: Point,
        source: SourceIndex,
        transform: Transform,
        placement: &Placement,
    ) -> graphics::Result<()> {
        let Some(shader) = placement.shader else {
            return self.queue.transformed(at, source, transform, placement.paint, placement.z);
        };
        self.queue.shaded(at, source, transform, self.shader_starts.len(), placement.paint, placement.z)?;
        self.shader_starts.push(self.shader_values.len());
        shader.copy_values(&mut self.shader_values);
        Ok(())
    }

    /// The `index`th value that the `draw`th shaded draw copied.
    pub fn shader_value(&self, draw: usize, index: usize) -> Option<Value> {
        self.shader_values.get(self.shader_starts.get(draw)? + index).copied()
    }

    pub fn decide(&mut self) {
        self.queue.decide();
        self.decided = [self.owners.len(), self.shader_values.len(), self.shader_starts.len()];
    }

    pub fn discard(&mut self) {
        self.queue.discard();
        self.owners.truncate(self.decided[0]);
        self.shader_values.truncate(self.decided[1]);
        self.shader_starts.truncate(self.decided[2]);
        self.maps.truncate(self.queue.grid_count());
    }

    pub fn clear(&mut self) {
        self.queue.clear();
        self.decided = [0; 3];
        self.discard();
    }

    /// Marking also pins them, so compaction leaves these copies valid.
    pub fn mark(&self, marker: &gc::Marker) {
        self.owners.iter().chain(&self.maps).chain(&self.shader_values).for_each(|&value| marker.mark(value));
    }
}
