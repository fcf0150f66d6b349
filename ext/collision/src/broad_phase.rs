//! Finding the bounds that overlap a given one, in a tree of 16 children to a node.
//!
//! The tree is cut at medians rather than on a grid, so clusters, lines, far outliers and one huge
//! sprite among small ones all give it the same depth.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch, i32x16, prelude::*};
use memory::{Arena, ArenaVec};

use crate::Bounds;

const FAN: usize = 16;

/// Visits each pair of bounds that overlap, by its position in `own` and then in `others`.
#[inline]
pub fn overlapping_pairs<B>(
    arena: &Arena,
    own: &[Bounds],
    others: &[Bounds],
    mut visit: impl FnMut(usize, usize) -> ControlFlow<B>,
) -> ControlFlow<B> {
    const WORTH_A_TREE: usize = 256;
    if own.len().min(others.len()) > 4 && own.len().saturating_mul(others.len()) > WORTH_A_TREE {
        return dispatch!(Level::new(), simd => pairs_by_tree(simd, arena, own, others, &mut visit));
    }
    for (i, bounds) in own.iter().enumerate() {
        for (j, _) in others.iter().enumerate().filter(|&(_, &other)| bounds.overlaps(other)) {
            visit(i, j)?;
        }
    }
    ControlFlow::Continue(())
}

#[inline(always)]
fn pairs_by_tree<S: Simd, B>(
    simd: S,
    arena: &Arena,
    own: &[Bounds],
    others: &[Bounds],
    visit: &mut impl FnMut(usize, usize) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let tree = Tree::new(arena, others, own.len());
    let mut found = ArenaVec::with_capacity_in(256, arena);
    let mut spare = ArenaVec::with_capacity_in(256, arena);
    for (i, &bounds) in own.iter().enumerate() {
        tree.search(simd, bounds, &mut found, &mut spare);
        found.sort_unstable();
        for &j in &found {
            visit(i, j as usize)?;
        }
    }
    ControlFlow::Continue(())
}

/// Left, top, right and bottom of each child.
#[derive(Clone, Copy)]
struct Node([[i32; FAN]; 4]);

impl Node {
    #[inline(always)]
    fn new(children: impl Iterator<Item = Bounds>) -> Self {
        let mut edges = [[i32::MAX; FAN], [i32::MAX; FAN], [i32::MIN; FAN], [i32::MIN; FAN]];
        for (lane, Bounds { min, max }) in (0..FAN).zip(children) {
            [edges[0][lane], edges[1][lane], edges[2][lane], edges[3][lane]] = [min.x, min.y, max.x, max.y];
        }
        Self(edges)
    }

    #[inline(always)]
    fn bounds(&self) -> Bounds {
        let [left, top] = [0, 1].map(|edge| self.0[edge].into_iter().fold(i32::MAX, i32::min));
        let [right, bottom] = [2, 3].map(|edge| self.0[edge].into_iter().fold(i32::MIN, i32::max));
        Bounds { min: [left, top].into(), max: [right, bottom].into() }
    }

    /// One bit for each child that overlaps.
    #[inline(always)]
    fn overlapping<S: Simd>(&self, simd: S, Bounds { min, max }: Bounds) -> u64 {
        let (left, top) = (i32x16::from_slice(simd, &self.0[0]), i32x16::from_slice(simd, &self.0[1]));
        let (right, bottom) = (i32x16::from_slice(simd, &self.0[2]), i32x16::from_slice(simd, &self.0[3]));
        (left.simd_lt(max.x) & top.simd_lt(max.y) & right.simd_gt(min.x) & bottom.simd_gt(min.y)).to_bitmask()
    }
}

#[derive(Clone, Copy)]
struct Item {
    centre: [i32; 2],
    index: u32,
}

struct Tree<'a> {
    /// The leaves first. Child `c` of node `n` is node `16 * n + c` of the level below.
    levels: ArenaVec<'a, &'a [Node]>,
    /// In the order of the leaves' children.
    items: &'a [Item],
}

impl<'a> Tree<'a> {
    /// `queries` is how many searches will follow: a few do not repay the sorting.
    #[inline(always)]
    fn new(arena: &'a Arena, all: &[Bounds], queries: usize) -> Self {
        const WORTH_SORTING: usize = 128;
        let items = arena.alloc_slice_fill_with(all.len(), |index| Item {
            centre: (all[index].min / 2 + all[index].max / 2).to_array(),
            index: index as u32,
        });
        if queries.min(all.len()) > WORTH_SORTING {
            cluster(items);
        }
        let mut level: &[Node] = arena.alloc_slice_fill_iter(
            items.chunks(FAN).map(|leaf| Node::new(leaf.iter().map(|item| all[item.index as usize]))),
        );
        let mut levels = ArenaVec::new_in(arena);
        levels.push(level);
        while level.len() > 1 {
            level = arena
                .alloc_slice_fill_iter(level.chunks(FAN).map(|children| Node::new(children.iter().map(Node::bounds))));
            levels.push(level);
        }
        Self { levels, items }
    }

    /// Leaves the indices of what overlaps `bounds` in `found`, in no order. `spare` is scratch.
    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, bounds: Bounds, found: &mut ArenaVec<'a, u32>, spare: &mut ArenaVec<'a, u32>) {
        found.clear();
        found.extend((!self.items.is_empty()).then_some(0));
        for level in self.levels.iter().rev() {
            spare.clear();
            for &node in found.iter() {
                let mut children = level[node as usize].overlapping(simd, bounds);
                while children != 0 {
                    spare.push(node * FAN as u32 + children.trailing_zeros());
                    children &= children - 1;
                }
            }
            std::mem::swap(found, spare);
        }
        found.iter_mut().for_each(|position| *position = self.items[*position as usize].index);
    }
}

/// Arranges `items` so that each aligned run of 16, 256, ... is close together.
fn cluster(items: &mut [Item]) {
    if items.len() <= FAN {
        return;
    }
    // A sample is enough to tell the longer side.
    let sample = || items.iter().step_by(items.len() / FAN).map(|item| glam::IVec2::from(item.centre));
    let extent = sample()
        .fold(glam::IVec2::MIN, glam::IVec2::max)
        .saturating_sub(sample().fold(glam::IVec2::MAX, glam::IVec2::min));
    let (axis, middle) = (usize::from(extent.y > extent.x), items.len().next_power_of_two() / 2);
    items.select_nth_unstable_by_key(middle, |item| item.centre[axis]);
    let (low, high) = items.split_at_mut(middle);
    cluster(low);
    cluster(high);
}
