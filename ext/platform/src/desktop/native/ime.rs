//! Where an input method shows its candidates.
//!
//! It puts them beside the caret. A DXRuby program draws its own text and seldom says where, so until it does, the
//! caret is taken to be where the user last clicked, or else in the middle of the picture.

use crate::{Caret, Viewport};

/// In physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CaretArea {
    pub top_left: [f64; 2],
    pub height: f64,
}

#[derive(Default)]
pub struct Candidates {
    /// In physical pixels.
    pub last_click: Option<[f64; 2]>,
    /// What the input method has been told.
    told: Option<CaretArea>,
}

impl Candidates {
    /// An input method forgets the place when it is turned on or off.
    pub fn start_anew(&mut self) {
        self.told = None;
    }

    /// What to tell the input method, unless it knows that already. `picture` is the size that `caret` refers to.
    pub fn news(&mut self, caret: Option<Caret>, picture: [u32; 2], viewport: &Viewport) -> Option<CaretArea> {
        let origin = viewport.origin.map(f64::from);
        let size = viewport.size.map(f64::from);
        let zoom = size[1] / f64::from(picture[1]);
        let height = zoom * f64::from(caret.map_or(Caret::USUAL_HEIGHT, |caret| caret.height));
        let wanted = match (caret, self.last_click) {
            (Some(caret), _) => [0, 1].map(|axis| origin[axis] + zoom * f64::from(caret.top_left[axis])),
            (None, Some([x, y])) => [x, y - height / 2.0],
            (None, None) => [0, 1].map(|axis| origin[axis] + size[axis] / 2.0),
        };
        let top_left = [0, 1].map(|axis| wanted[axis].clamp(origin[axis], origin[axis] + size[axis]));
        let area = CaretArea { top_left, height: height.clamp(0.0, size[1]) };
        (self.told.replace(area) != Some(area)).then_some(area)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Framing, ScaleMode};

    /// Twice as large, with a bar of 100 on the left.
    fn news(candidates: &mut Candidates, caret: Option<Caret>) -> Option<([f64; 2], f64)> {
        let framing = Framing { mode: ScaleMode::Fit, picture: [320, 240], logical: [960.0, 720.0] };
        let area = candidates.news(caret, framing.picture, &Viewport::new([840, 480], &framing))?;
        Some((area.top_left, area.height))
    }

    #[test]
    fn the_programs_caret_comes_before_a_click_and_a_click_before_the_middle() {
        let mut candidates = Candidates::default();
        assert_eq!(news(&mut candidates, None), Some(([420.0, 240.0], 48.0)));
        candidates.last_click = Some([150.0, 100.0]);
        assert_eq!(news(&mut candidates, None), Some(([150.0, 76.0], 48.0)));
        let caret = Caret { top_left: [10, 20], height: 16 };
        assert_eq!(news(&mut candidates, Some(caret)), Some(([120.0, 40.0], 32.0)));
    }

    #[test]
    fn a_caret_stays_on_the_picture() {
        let caret = Caret { top_left: [i32::MIN, i32::MAX], height: i32::MAX };
        assert_eq!(news(&mut Candidates::default(), Some(caret)), Some(([100.0, 480.0], 480.0)));
    }

    #[test]
    fn an_input_method_is_told_once_each_time_that_it_starts() {
        let mut candidates = Candidates::default();
        let first = news(&mut candidates, None);
        assert_eq!(news(&mut candidates, None), None);
        candidates.start_anew();
        assert_eq!(news(&mut candidates, None), first);
    }
}
