//! Nested transforms and clips.
//!
//! The host says which scopes are open, and the canvas combines them. A draw refers to a copy of that by index, so it
//! keeps its camera and clip through the z sort. The origin moves the camera's picture as a whole,
//! just as it moves a picture that `draw_ex` has scaled.

use glam::{DAffine2, DMat2, DVec2, IVec2};

use super::Canvas;
use crate::job::{Detail, State};
use crate::{Rect, Result};

/// Takes point `p` to `position + centre + rotate(degrees, scale * (p - centre))`.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub position: DVec2,
    pub scale: DVec2,
    /// Clockwise.
    pub degrees: f64,
    pub centre: DVec2,
}

impl Camera {
    fn affine(self) -> DAffine2 {
        // Quarter turns are exact, so that they keep pixels sharp.
        let turn = DVec2::from_angle((self.degrees % 360.0).to_radians());
        let turn = if self.degrees % 90.0 == 0.0 { turn.round() } else { turn };
        let matrix = DMat2::from_cols(turn * self.scale.x, turn.perp() * self.scale.y);
        DAffine2::from_mat2_translation(matrix, self.position + self.centre - matrix * self.centre)
    }
}

/// What one block does to the draws inside it.
#[derive(Clone, Copy, Debug)]
pub enum Scope {
    /// They go through it, and then through the cameras around it.
    Camera(Camera),
    /// They keep to the pixels whose centres are in this box, and in every clip around it.
    /// A box with a negative or NaN side holds nothing.
    Clip { corner: DVec2, size: DVec2 },
}

impl State {
    fn inside(self, scope: Scope) -> Self {
        match scope {
            Scope::Camera(camera) => {
                Self { camera: Some(self.camera.unwrap_or(DAffine2::IDENTITY) * camera.affine()), ..self }
            }
            Scope::Clip { corner, size } => {
                let far_corner = corner + size;
                let edges = [corner.x, corner.y, far_corner.x, far_corner.y].map(|edge| (edge - 0.5).ceil() as i64);
                let [left, top, right, bottom] = if far_corner.is_nan() { [0; 4] } else { edges };
                let around = self.clip.unwrap_or([left, top, right, bottom]);
                let clip = [left.max(around[0]), top.max(around[1]), right.min(around[2]), bottom.min(around[3])];
                Self { clip: Some(clip), ..self }
            }
        }
    }

    /// The pixels of `whole` that its draws may touch.
    #[inline]
    pub(crate) fn visible_pixels(&self, whole: Rect) -> Option<Rect> {
        self.clip.map_or(Some(whole), |edges| Rect::clipped(edges, whole))
    }

    /// The least and the greatest corner of a box, in its draws' units, around all that can be seen.
    pub(crate) fn view(&self, whole: Rect) -> Option<[DVec2; 2]> {
        box_in_view(self.visible_pixels(whole)?, self.camera.unwrap_or(DAffine2::IDENTITY))
    }
}

/// The least and the greatest corner of a box around all the points that `to_pixels` takes into `pixels`.
pub(crate) fn box_in_view(pixels: Rect, to_pixels: DAffine2) -> Option<[DVec2; 2]> {
    let [left, top, right, bottom] = pixels.edges().map(|edge| edge as f64);
    let inverse = to_pixels.inverse();
    let [a, b, c, d] = [[left, top], [right, top], [right, bottom], [left, bottom]]
        .map(|corner| inverse.transform_point2(corner.into()));
    // With a scale of zero there is no inverse, and nothing shows.
    (a + b + c + d).is_finite().then(|| [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))])
}

impl<H: Copy> Canvas<H> {
    /// Puts later draws inside `scope`, and that inside those that are open already.
    pub fn enter(&mut self, scope: Scope) {
        self.scopes.push(self.scopes.last().copied().unwrap_or_default().inside(scope));
    }

    /// Runs `reserve` with the camera lifted, so that its draws are in pixels. They keep their clip.
    #[inline(always)]
    pub(crate) fn in_pixels<R>(&mut self, reserve: impl FnOnce(&mut Self) -> R) -> R {
        let camera = self.scopes.last_mut().and_then(|state| state.camera.take());
        let outcome = reserve(self);
        if let Some(state) = self.scopes.last_mut() {
            state.camera = camera;
        }
        outcome
    }

    pub fn leave_all(&mut self) {
        self.scopes.clear();
    }

    /// The position at which a draw would land on `pixel`.
    pub fn to_local(&self, pixel: DVec2) -> DVec2 {
        match self.state().camera {
            Some(camera) => camera.inverse().transform_point2(pixel),
            None => pixel + IVec2::from(self.origin).as_dvec2(),
        }
    }

    /// Whether no camera or clip is open.
    #[inline(always)]
    pub(super) fn is_unscoped(&self) -> bool {
        self.scopes.is_empty()
    }

    /// Whether a camera is open.
    #[inline(always)]
    pub fn has_camera(&self) -> bool {
        self.scopes.last().is_some_and(|state| state.camera.is_some())
    }

    /// The present camera, with the origin taken off, and the present clip.
    #[inline]
    pub(crate) fn state(&self) -> State {
        let mut state = self.scopes.last().copied().unwrap_or_default();
        if let Some(camera) = &mut state.camera {
            camera.translation -= IVec2::from(self.origin).as_dvec2();
        }
        state
    }

    /// What a draw made now stores for its state. Draws in a row share one copy.
    #[inline(always)]
    pub(super) fn state_index(&mut self) -> Result<u32> {
        if self.is_unscoped() {
            return Ok(Detail::NO_STATE);
        }
        let state = self.state();
        if self.draws.states.last() != Some(&state) {
            self.draws.states.push(state)?;
        }
        Ok(self.draws.states.len() as u32 - 1)
    }
}
