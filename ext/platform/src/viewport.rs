//! Where the picture lies in a window of any size, and so where the mouse is.
//!
//! Three units meet here. The picture has pixels of its own. Logical pixels are those times
//! `Window.scale`: a window is asked for in them, and the mouse is given in them. Physical pixels
//! are the display's.

/// What becomes of the picture in a window of another size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScaleMode {
    /// As large as fits.
    #[default]
    Fit,
    /// The largest whole multiple that fits.
    Integer,
    /// The program gives the picture the window's size.
    Expand,
}

/// The picture that a window is to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub mode: ScaleMode,
    pub picture: [u32; 2],
    /// The picture's size in logical pixels.
    pub logical: [f64; 2],
}

/// A `Framing` in one window, in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub window: [u32; 2],
    pub origin: [u32; 2],
    pub size: [u32; 2],
    logical: [f64; 2],
}

impl Framing {
    fn largest_fit(&self, window: [u32; 2]) -> [u32; 2] {
        let zoom = (f64::from(window[0]) / self.logical[0]).min(f64::from(window[1]) / self.logical[1]);
        [0, 1].map(|axis| match ((self.logical[axis] * zoom).round() as u32).max(1) {
            // A window's size is rounded too, which is no reason for a bar.
            side if side + 1 >= window[axis] => window[axis],
            side => side,
        })
    }

    /// `None` if the mode has no use for one, or the window is smaller than the picture.
    fn whole_multiple(&self, window: [u32; 2]) -> Option<[u32; 2]> {
        let zoom = (window[0] / self.picture[0]).min(window[1] / self.picture[1]);
        let size = self.picture.map(|side| side * zoom);
        let is_wanted = match self.mode {
            ScaleMode::Fit => false,
            ScaleMode::Integer => zoom > 0,
            // A part of a pixel is left over. Stretching to cover it would make the others uneven.
            ScaleMode::Expand => (0..2).all(|axis| window[axis] - size[axis] < zoom),
        };
        is_wanted.then_some(size)
    }
}

impl Viewport {
    /// The picture is centred, and keeps its proportions.
    pub fn new(window: [u32; 2], framing: &Framing) -> Self {
        let size = framing.whole_multiple(window).unwrap_or_else(|| framing.largest_fit(window));
        let origin = [0, 1].map(|axis| (window[axis] - size[axis]) / 2);
        Self { window, origin, size, logical: framing.logical }
    }

    pub fn to_logical(self, physical: [f64; 2]) -> [i32; 2] {
        [0, 1].map(|axis| {
            ((physical[axis] - f64::from(self.origin[axis])) * self.logical[axis] / f64::from(self.size[axis])).floor()
                as i32
        })
    }

    pub fn to_physical(self, logical: [i32; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            (f64::from(logical[axis]) * f64::from(self.size[axis]) / self.logical[axis]).ceil()
                + f64::from(self.origin[axis])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn viewport(mode: ScaleMode, picture: [u32; 2], window: [u32; 2]) -> Viewport {
        Viewport::new(window, &Framing { mode, picture, logical: picture.map(f64::from) })
    }

    #[test]
    fn a_wide_screen_gets_bars_and_the_mouse_allows_for_them() {
        let viewport = viewport(ScaleMode::Fit, [640, 480], [1920, 1080]);
        assert_eq!((viewport.origin, viewport.size), ([240, 0], [1440, 1080]));
        assert_eq!(viewport.to_logical([239.0, 1079.0]), [-1, 479]);
        assert!((-50..700).all(|at| viewport.to_logical(viewport.to_physical([at, at])) == [at, at]));
    }

    #[test]
    fn whole_multiples_give_way_only_where_they_do_not_suit() {
        assert_eq!(viewport(ScaleMode::Integer, [640, 480], [1920, 1080]).size, [1280, 960]);
        assert_eq!(viewport(ScaleMode::Integer, [640, 480], [320, 1080]).size, [320, 240]);
        assert_eq!(viewport(ScaleMode::Expand, [100, 60], [302, 181]).size, [300, 180]);
        assert_eq!(viewport(ScaleMode::Expand, [100, 60], [350, 300]).size, [350, 210]);
    }

    #[test]
    fn any_picture_lies_inside_any_window_with_the_mouse_on_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for mode in [ScaleMode::Fit, ScaleMode::Integer, ScaleMode::Expand].repeat(5000) {
            let picture = [(); 2].map(|()| random.u32(1..700));
            let window = [(); 2].map(|()| random.u32(1..3000));
            let shown = viewport(mode, picture, window);
            let far_corner = [0, 1].map(|axis| shown.origin[axis] + shown.size[axis]);
            assert!((0..2).all(|axis| shown.size[axis] > 0 && far_corner[axis] <= window[axis]), "{shown:?}");
            assert_eq!(shown.to_logical(shown.origin.map(f64::from)), [0, 0]);
            assert_eq!(shown.to_logical(far_corner.map(f64::from)), picture.map(|side| side as i32));
        }
    }
}
