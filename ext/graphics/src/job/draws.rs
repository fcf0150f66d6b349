//! Reserved draws as plain records. A canvas fills them, and hands them to a Job as they are.

use std::ops::Range;
use std::sync::Arc;

use effect::Technique;
use glam::{DAffine2, DVec2, Vec2};
use memory::{Category, List, NoRoom, Surplus};

use crate::canvas::{Pose, TileGrid, TileRange};
use crate::image::Point;
use crate::shape::{Gradient, Outline};
use crate::{Color, Filter, Paint};

const ALWAYS_KEPT_BYTES: usize = 4 << 20;

/// Stands for a cell of a map in which nothing is drawn.
pub const EMPTY_CELL: u32 = u32::MAX;

/// A source's place among those of one update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceIndex(pub(crate) u32);

/// One waiting draw. A plain image draw, by far the commonest, needs nothing beyond this record.
#[derive(Clone, Copy)]
pub(crate) struct Reservation {
    pub z: f32,
    /// In pixels; under a camera, in its units.
    pub at: Point,
    pub source: SourceIndex,
    /// An index into `Draws::details`, or `PLAIN`.
    pub detail: u32,
    pub paint: Paint,
}

impl Reservation {
    pub const PLAIN: u32 = u32::MAX;
}

/// The rest of a draw that is not a plain image, or that has a camera or a clip.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    /// An index into `Draws::states`, or `NO_STATE`.
    pub state: u32,
    /// Added to the reservation's position. It is zero without a camera.
    pub fraction: Vec2,
    pub kind: Kind,
}

impl Detail {
    pub const NO_STATE: u32 = u32::MAX;
}

/// The camera and the clip that a draw was made under.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct State {
    /// Takes the draw's coordinates to pixels.
    pub camera: Option<DAffine2>,
    /// Left, top, right and bottom, in pixels.
    pub clip: Option<[i64; 4]>,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Image(PosedImage),
    /// With an index into `Draws::effects`.
    Shaded(Pose, u32),
    Morph {
        /// From the image's top left through its top right.
        corners: [Vec2; 4],
        /// Columns and rows.
        cells: [u32; 2],
    },
    Figure(Figure),
    /// An index into `Draws::maps`.
    Map(u32),
    /// An index into `Draws::shapes`.
    Shape(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct PosedImage {
    pub pose: Pose,
    /// The colour that it is mixed towards, by that colour's alpha.
    pub flash: Color,
    /// `None` takes the target's.
    pub filter: Option<Filter>,
}

/// One of DXRuby's hard-edged shapes. It starts at, or is centred on, its draw's position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Line { to: DVec2 },
    Box { to: DVec2 },
    FilledBox { to: DVec2 },
    Circle { radius: f64 },
    FilledCircle { radius: f64 },
}

#[derive(Clone)]
pub(crate) struct TileMap {
    pub grid: TileGrid,
    pub state: State,
    /// Added to the position of every cell. It is zero without a camera.
    pub fraction: Vec2,
    /// Its part of `Draws::tiles`.
    pub tiles: Range<usize>,
    /// The cells that reach the target, which start at `first_cell` in `Draws::cells`. Set at the update.
    pub visible: TileRange,
    pub first_cell: usize,
}

/// The fill or the stroke of a smooth shape.
#[derive(Clone)]
pub(crate) struct ShapeDraw {
    pub outline: Outline,
    pub paint: ShapePaint,
    /// Moves the outline and its paint, before the camera.
    pub shift: DVec2,
    /// A standard deviation, in the draw's units.
    pub blur: f64,
}

#[derive(Clone)]
pub(crate) enum ShapePaint {
    /// The reservation's.
    Color,
    Gradient(Gradient),
    /// The reservation's source.
    Picture,
}

/// An effect with the values that one draw has for it.
#[derive(Clone)]
pub(crate) struct EffectUse {
    pub technique: Arc<Technique>,
    /// Its part of `Draws::parameters`.
    pub parameters: Range<usize>,
    /// Its part of `Draws::effect_textures`: one for each of the effect's texture variables.
    pub textures: Range<usize>,
}

/// Declares `Draws` with one `List` for each field, and the operations that treat them all alike.
macro_rules! lists {
    ($($(#[$doc:meta])* $name:ident: $item:ty,)*) => {
        /// Every draw of one update, in call order.
        #[derive(Default)]
        pub(crate) struct Draws {
            $($(#[$doc])* pub $name: List<$item>,)*
            surplus: Surplus,
        }

        /// The length of each list, to cut back to.
        #[derive(Clone, Copy, Default)]
        pub(crate) struct Lengths {
            $($name: usize,)*
        }

        impl Draws {
            pub fn lengths(&self) -> Lengths {
                Lengths { $($name: self.$name.len(),)* }
            }

            pub fn truncate(&mut self, lengths: Lengths) {
                $(self.$name.truncate(lengths.$name);)*
            }

            /// The memory that it holds, used or not.
            pub fn bytes(&self) -> usize {
                0 $(+ self.$name.bytes())*
            }

            pub fn next_growth(&self) -> usize {
                0 $(+ self.$name.growth_for(1))*
            }

            fn used_bytes(&self) -> usize {
                0 $(+ size_of_val(&self.$name[..]))*
            }

            pub fn refile(&self, category: Category) {
                $(self.$name.refile(category);)*
            }

            pub fn try_clone(&self) -> Result<Self, NoRoom> {
                Ok(Self { $($name: self.$name.try_clone()?,)* surplus: Surplus::default() })
            }
        }
    };
}

lists! {
    reservations: Reservation,
    details: Detail,
    states: State,
    maps: TileMap,
    /// The images of every map, end to end.
    tiles: SourceIndex,
    /// The visible cells of every map, row by row: an index among its tiles, or `EMPTY_CELL`.
    cells: u32,
    shapes: ShapeDraw,
    effects: EffectUse,
    parameters: f32,
    effect_textures: Option<SourceIndex>,
}

impl Draws {
    /// Stops a target that is drawn on but never updated from taking all memory.
    pub const MAX_COUNT: usize = 1 << 23;

    /// Empties it, and gives back the memory that one huge frame took if that has long been idle.
    pub fn clear(&mut self) {
        if self.surplus.has_lasted(self.used_bytes(), self.bytes(), ALWAYS_KEPT_BYTES) {
            *self = Self::default();
        }
        self.truncate(Lengths::default());
    }

    #[inline]
    pub fn detail_of(&self, draw: &Reservation) -> Option<&Detail> {
        self.details.get(draw.detail as usize)
    }

    #[inline]
    pub fn state_of(&self, detail: &Detail) -> Option<&State> {
        self.states.get(detail.state as usize)
    }
}
