use super::*;
use crate::Cancel;
use crate::testing::{Host, flat};

const RED: Color = Color(0xffff_0000);
/// Too large to be painted in place.
const LARGE: Size = Size::new(1000, 1000);

#[test]
fn a_job_draws_its_sources_as_they_were_at_the_update() {
    let mut host = Host::new([flat(1, 1, RED)]);
    let mut target = Target::new(LARGE, Color::CLEAR);
    host.draw(&mut target, [0.0, 0.0], 0, 0.0);
    host.start_update(&mut target, false);
    host.images[0].edit(Size::new(1, 1).into(), |mut pixels| pixels.fill(Color::WHITE)).unwrap();
    host.images.clear();
    assert_eq!(host.pixels(&mut target)[0], RED);
}

#[test]
fn a_cancelled_picture_is_finished_when_it_is_next_needed() {
    let host = Host::new([flat(1, 1, RED)]);
    let mut target = Target::new(LARGE, Color::CLEAR);
    let cancel = Cancel::default();
    cancel.request();
    for x in 0..3 {
        host.draw(&mut target, [x.into(), 0.0], 0, 0.0);
        host.start_update(&mut target, true);
        assert!(matches!(host.engine.render(target.picture(), &cancel), Err(Error::Interrupted)));
        target.finish_update();
    }
    assert_eq!(host.pixels(&mut target)[..4], [RED, RED, RED, Color::CLEAR]);
}

#[test]
fn a_copy_and_its_original_go_their_own_ways() {
    let host = Host::new([flat(1, 1, RED)]);
    let mut original = Target::new(Size::new(3, 1), Color::CLEAR);
    host.draw(&mut original, [0.0, 0.0], 0, 0.0);
    host.updated_pixels(&mut original);
    let mut copy = original.try_clone().unwrap();
    host.draw(&mut original, [1.0, 0.0], 0, 0.0);
    host.start_update(&mut original, true);
    assert_eq!(host.pixels(&mut original), [RED, RED, Color::CLEAR]);
    assert_eq!(host.pixels(&mut copy), [RED, Color::CLEAR, Color::CLEAR]);
}
