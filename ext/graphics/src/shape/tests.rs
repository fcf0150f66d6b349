//! Seeded checks of the ways to coverage against each other.

use glam::{DAffine2, dvec2};

use super::*;
use crate::Size;

const VIEW: Size = Size::new(53, 41);

fn random_path(random: &mut fastrand::Rng) -> Path {
    let mut point = || Point::new(random.f64() * 80.0 - 15.0, random.f64() * 70.0 - 15.0);
    let mut path = Path::default();
    path.move_to(point()).unwrap();
    path.curve_to(point(), point(), point()).unwrap();
    path.line_to(point()).unwrap();
    path.quad_to(point(), point()).unwrap();
    path
}

fn mask_of(outline: &Outline, to_view: DAffine2) -> Vec<Vec<u8>> {
    let MaskLayout { stride, length } = MaskLayout::of(VIEW);
    let mut mask = vec![0; length];
    Rasterizer::default().fill_mask(outline, to_view, VIEW, &mut mask).unwrap();
    mask.chunks(stride).take(VIEW.height.into()).map(|row| row[..VIEW.width.into()].to_vec()).collect()
}

fn greatest_difference(first: &[Vec<u8>], second: &[Vec<u8>]) -> u8 {
    first.concat().iter().zip(second.concat()).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

#[test]
fn a_far_subpath_changes_nothing_in_view() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let near = random_path(&mut random);
        let mut huge = near.clone();
        huge.move_to(Point::new(1e9, -3e9)).unwrap();
        huge.arc(Point::new(1e9, -3e9), 1e8, [0.0, 300.0]).unwrap();
        let to_view = DAffine2::from_angle_translation(random.f64() - 0.5, dvec2(random.f64(), random.f64()));
        let [near, huge] = [near, huge].map(|path| {
            let outline = Outline::new(&Geometry::Path(path), Style::Fill(FillRule::EvenOdd), 1.0).unwrap().unwrap();
            mask_of(&outline, to_view)
        });
        // Each of the two flatteners may stray by a twentieth of a pixel.
        assert!(greatest_difference(&near, &huge) <= 26);
    }
}

#[test]
fn a_stroke_stays_within_its_reach() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let cap = random.choice([Cap::Butt, Cap::Round, Cap::Square]).unwrap();
        let join = random.choice([Join::Bevel, Join::Round, Join::Miter]).unwrap();
        let stroke = Stroke::new(random.f64() * 30.0 + 1.0).with_caps(cap).with_join(join);
        let geometry = Geometry::Path(random_path(&mut random));
        let outline = Outline::new(&geometry, Style::Stroke(stroke), 0.2).unwrap().unwrap();
        let reach = outline.reach.scale_from_origin(0.2) + Offset::new(22.0, 16.0);
        let mask = mask_of(&outline, DAffine2::from_scale_angle_translation(dvec2(0.2, 0.2), 0.0, dvec2(22.0, 16.0)));
        for (y, row) in mask.iter().enumerate() {
            for (x, &coverage) in row.iter().enumerate() {
                assert!(coverage < 16 || reach.expand().contains((x as f64 + 0.5, y as f64 + 0.5)));
            }
        }
    }
}
