/// Where the picture lies in the window, in the display's own pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub window: [u32; 2],
    pub origin: [u32; 2],
    pub size: [u32; 2],
    /// The size that mouse positions are measured against: `Window.width` and `height` times `scale`.
    logical: [f64; 2],
}

impl Viewport {
    /// The largest centred area with the picture's proportions.
    pub fn new(window: [u32; 2], logical: [f64; 2]) -> Self {
        let zoom = (f64::from(window[0]) / logical[0]).min(f64::from(window[1]) / logical[1]);
        let size = [0, 1].map(|axis| match ((logical[axis] * zoom).round() as u32).max(1) {
            // A window's size is rounded too, which is no reason for a bar.
            side if side + 1 >= window[axis] => window[axis],
            side => side,
        });
        Self { window, origin: [0, 1].map(|axis| (window[axis] - size[axis]) / 2), size, logical }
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

    #[test]
    fn a_wide_screen_gets_bars_and_the_mouse_allows_for_them() {
        let viewport = Viewport::new([1920, 1080], [640.0, 480.0]);
        assert_eq!((viewport.origin, viewport.size), ([240, 0], [1440, 1080]));
        assert_eq!(viewport.to_logical([239.0, 1079.0]), [-1, 479]);
        assert!((-50..700).all(|at| viewport.to_logical(viewport.to_physical([at, at])) == [at, at]));
    }
}
