//! What the host must look up just before an update: the cells of maps, and the values of effects.
//!
//! Looking one up may run any of the host's code, which may draw on this canvas, discard, or update
//! it. So the canvas is not borrowed meanwhile. It asks one `Question` at a time, and an answer
//! counts only while its `Ticket` is good. If the draws were cut back, the questions start again.

use std::ops::Range;
use std::sync::Arc;

use effect::Technique;

use super::{Canvas, Drawable, EMPTY_CELL, TileRange};
use crate::job::EffectUse;
use crate::{Error, Result};

/// One round of questions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ticket(Option<u64>);

#[derive(Clone, Default)]
pub(super) struct Progress {
    round: u64,
    maps_asked: usize,
}

impl Progress {
    pub fn abandon(&mut self) {
        self.round += 1;
    }
}

pub enum Question<H> {
    /// Which tile is in each cell of `range`? They are empty until `answer_cells` says otherwise.
    Cells { map: H, range: TileRange, tile_count: usize },
    /// What do these of `shader_value` come to? It is asked until `answer_effect` says.
    Effect { values: Range<usize> },
}

impl<H: Copy> Canvas<H> {
    /// `None` once all is known, after which the canvas must be frozen before the host's code runs again.
    /// The first call takes a default `ticket`.
    pub fn next_question(&mut self, ticket: &mut Ticket) -> Result<Option<Question<H>>> {
        if !self.honours(*ticket) {
            self.resolving = Progress { round: self.resolving.round + 1, maps_asked: 0 };
            *ticket = Ticket(Some(self.resolving.round));
            self.draws.cells.clear();
            self.draws.effects.clear();
            self.draws.parameters.clear();
            self.draws.effect_textures.clear();
        }
        if self.resolving.maps_asked < self.maps.len() {
            return self.ask_for_cells().map(Some);
        }
        Ok(self.shaded.get(self.draws.effects.len()).map(|values| Question::Effect { values: values.clone() }))
    }

    fn honours(&self, ticket: Ticket) -> bool {
        ticket.0 == Some(self.resolving.round)
    }

    fn ask_for_cells(&mut self) -> Result<Question<H>> {
        let index = self.resolving.maps_asked;
        let map = &mut self.draws.maps[index];
        let view =
            map.state.view(self.size.into()).map(|corners| corners.map(|corner| corner - map.fraction.as_dvec2()));
        map.visible = view.map_or_else(TileRange::default, |view| map.grid.visible(view));
        map.first_cell = self.draws.cells.len();
        let count = map.visible.cell_count();
        let total = i64::try_from(map.first_cell.saturating_add(count)).unwrap_or(i64::MAX);
        Error::unless_within("the number of map cells in view", total, 0, Self::MAX_DRAWS as i64)?;
        self.draws.cells.extend(std::iter::repeat_n(EMPTY_CELL, count))?;
        self.resolving.maps_asked += 1;
        Ok(Question::Cells { map: self.maps[index], range: map.visible, tile_count: map.tiles.len() })
    }

    /// Gives some of the cells that were last asked for, from the `first` on, counting row by row.
    pub fn answer_cells(&mut self, ticket: Ticket, first: usize, cells: &[u32]) {
        if self.honours(ticket) {
            let start = self.draws.maps[self.resolving.maps_asked - 1].first_cell + first;
            self.draws.cells[start..][..cells.len()].copy_from_slice(cells);
        }
    }

    /// One of the values that shaded draws copied; `None` if the ticket is no longer good.
    pub fn shader_value(&self, ticket: Ticket, index: usize) -> Option<H> {
        self.honours(ticket).then(|| self.shader_values[index])
    }

    /// `textures` has one entry for each of the effect's texture variables.
    pub fn answer_effect<'a>(
        &mut self,
        ticket: Ticket,
        technique: Arc<Technique>,
        parameters: &[f32],
        textures: impl Iterator<Item = Option<Drawable<'a, H>>>,
    ) -> Result<()> {
        if !self.honours(ticket) {
            return Ok(());
        }
        let first_parameter = self.draws.parameters.len();
        self.draws.parameters.extend(parameters.iter().copied())?;
        let first_texture = self.draws.effect_textures.len();
        for texture in textures {
            let index = texture.map(|texture| self.sources.index_of(texture)).transpose()?;
            self.draws.effect_textures.push(index)?;
        }
        Ok(self.draws.effects.push(EffectUse {
            technique,
            parameters: first_parameter..self.draws.parameters.len(),
            textures: first_texture..self.draws.effect_textures.len(),
        })?)
    }
}
