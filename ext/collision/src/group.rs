use std::ops::ControlFlow;

use memory::{Arena, ArenaVec, NoRoom};

use crate::broad_phase::overlapping_pairs;
use crate::{Bounds, Volume};

/// One side of a check: a list of bodies, each the union of its volumes.
pub struct Group<'a> {
    bounds: ArenaVec<'a, Bounds>,
    /// Where each body's volumes start, and where those of the next will.
    starts: ArenaVec<'a, u32>,
    volumes: ArenaVec<'a, Volume>,
    unfinished: Bounds,
    lacks_room: bool,
}

impl<'a> Group<'a> {
    /// About what each body takes, with its part of the search.
    pub const BYTES_PER_BODY: usize = size_of::<Volume>() + size_of::<Bounds>() + Self::SEARCH_BYTES_PER_BODY;
    /// The most that `touching_pairs` takes from the arena for each body. It cannot fail, so see that there is room.
    pub const SEARCH_BYTES_PER_BODY: usize = 64;

    pub fn new(arena: &'a Arena, expected_bodies: usize) -> Result<Self, NoRoom> {
        let mut group = Self {
            bounds: ArenaVec::new_in(arena),
            starts: ArenaVec::new_in(arena),
            volumes: ArenaVec::new_in(arena),
            unfinished: Bounds::NOTHING,
            lacks_room: false,
        };
        group.bounds.try_reserve_exact(expected_bodies).map_err(|_| NoRoom)?;
        group.starts.try_reserve_exact(expected_bodies + 1).map_err(|_| NoRoom)?;
        group.volumes.try_reserve_exact(expected_bodies).map_err(|_| NoRoom)?;
        group.starts.push(0);
        Ok(group)
    }

    /// If memory has run out, `finish_body` says so.
    #[inline(always)]
    pub fn add_volume(&mut self, volume: Volume) {
        self.unfinished = self.unfinished.union(volume.bounds);
        self.lacks_room |= !try_push(&mut self.volumes, volume);
    }

    /// Makes one body of the volumes added since the last. False, and no body, if there were none.
    #[inline(always)]
    pub fn finish_body(&mut self) -> Result<bool, NoRoom> {
        let has_volumes = self.starts.last() != Some(&(self.volumes.len() as u32));
        if has_volumes {
            self.lacks_room |= !try_push(&mut self.starts, self.volumes.len() as u32);
            self.lacks_room |= !try_push(&mut self.bounds, std::mem::replace(&mut self.unfinished, Bounds::NOTHING));
        }
        if self.lacks_room { Err(NoRoom) } else { Ok(has_volumes) }
    }

    #[inline(always)]
    pub fn bounds(&self, body: usize) -> Bounds {
        self.bounds[body]
    }

    #[inline]
    pub fn body_touches(&self, body: usize, others: &[Volume]) -> bool {
        self.volumes_of(body).iter().any(|own| others.iter().any(|other| own.touches(other)))
    }

    /// Visits each touching pair, by its position here and then in `others`. With no `others`
    /// the pairs are within this group, each once and with the earlier body first.
    pub fn touching_pairs<B>(
        &self,
        others: Option<&Self>,
        mut visit: impl FnMut(usize, usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let within = others.is_none();
        let others = others.unwrap_or(self);
        overlapping_pairs(self.bounds.bump(), &self.bounds, &others.bounds, |i, j| {
            let touch = (!within || i < j) && self.body_touches(i, others.volumes_of(j));
            if touch { visit(i, j) } else { ControlFlow::Continue(()) }
        })
    }

    #[inline]
    fn volumes_of(&self, body: usize) -> &[Volume] {
        &self.volumes[self.starts[body] as usize..self.starts[body + 1] as usize]
    }
}

/// False if there is no room.
#[inline(always)]
fn try_push<T>(list: &mut ArenaVec<T>, item: T) -> bool {
    let length = list.len();
    if length == list.capacity() && list.try_reserve(1).is_err() {
        return false;
    }
    // SAFETY: there is room for one more. The library's `push` is not inlined, and so copies the item twice.
    unsafe {
        list.as_mut_ptr().add(length).write(item);
        list.set_len(length + 1);
    }
    true
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::{Vec2, vec2};

    use super::*;
    use crate::{Placement, Shape, Transform};

    /// Scattered, clustered with an outlier, in one line, or small with one huge.
    fn random_group<'a>(arena: &'a Arena, random: &mut Rng, layout: u32) -> Group<'a> {
        let count = [0, 1, 7, 17, 130, 257, 600][random.usize(..7)];
        let mut group = Group::new(arena, 0).unwrap();
        for body in 0..count {
            let (x, y) = (random.f32() * 900.0 - 200.0, random.f32() * 900.0 - 200.0);
            let base = match (layout, body) {
                (1, 3) => vec2(1e9, -1e9),
                (1, 5) => vec2(f32::NAN, 0.0),
                (1, _) => vec2(x, y) / 8.0,
                (2, _) => vec2(5.0, y * 9.0),
                _ => vec2(x, y),
            };
            let turned = Transform::new(Vec2::splat(4.0), vec2(random.f32() * 4.0 - 2.0, 1.5), random.f32() * 360.0);
            let placement = Placement { base, transform: random.bool().then_some(turned) };
            let reach = if (layout, body) == (3, 0) { 2000.0 } else { 24.0 };
            for _ in 0..random.usize(1..3) {
                let [a, b, c] = [(); 3].map(|()| vec2(random.f32(), random.f32()) * reach - 4.0);
                let shape =
                    [Shape::Point(a), Shape::Circle(a, b.x), Shape::inclusive_box(a, b), Shape::triangle([a, b, c])]
                        [random.usize(..4)];
                group.add_volume(Volume::new(shape, placement));
            }
            group.finish_body().unwrap();
        }
        group
    }

    #[test]
    fn the_broad_phase_gives_the_pairs_of_testing_them_all_in_the_same_order() {
        let (mut random, mut hits) = (Rng::with_seed(6), 0);
        for round in 0..200 {
            let arena = Arena::new();
            let [own, others] = [(); 2].map(|()| random_group(&arena, &mut random, round % 4));
            for others in [Some(&others), None] {
                let side = others.unwrap_or(&own);
                let every = (0..own.bounds.len())
                    .flat_map(|i| (if others.is_some() { 0 } else { i + 1 }..side.bounds.len()).map(move |j| (i, j)));
                let expected: Vec<_> = every.filter(|&(i, j)| own.body_touches(i, side.volumes_of(j))).collect();
                let mut pairs = Vec::new();
                let _ = own.touching_pairs(others, |i, j| {
                    pairs.push((i, j));
                    ControlFlow::<()>::Continue(())
                });
                assert_eq!(pairs, expected);
                hits += pairs.len();
            }
        }
        assert!(hits > 10_000);
    }
}
