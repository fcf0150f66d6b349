use glam::{DVec2, Vec2, dvec2, vec2};

use super::*;
use crate::Target;
use crate::testing::{Host, flat};

const RED: Color = Color(0xffff_0000);
const BLUE: Color = Color(0xff00_00ff);

fn canvas() -> Canvas<usize> {
    Canvas::new(Size::new(64, 48), Color::CLEAR, false)
}

fn moved(x: f64, scale: f64) -> Camera {
    Camera { position: dvec2(x, 0.0), scale: DVec2::splat(scale), degrees: 0.0, centre: DVec2::ZERO }
}

fn row(host: &Host, target: &mut Target<usize>) -> String {
    let letter =
        |color| [(RED, 'r'), (BLUE, 'b')].into_iter().find(|known| known.0 == color).map_or('.', |known| known.1);
    host.updated_pixels(target).into_iter().map(letter).collect()
}

#[test]
fn each_rounding_takes_off_the_origin_once_and_in_its_own_order() {
    let mut canvas = canvas();
    canvas.set_origin([10, 0]);
    let x_of = |rounding, centre| canvas.anchor(dvec2(5.75, 0.0), rounding, vec2(centre, 0.0)).position().x;
    assert_eq!(x_of(Rounding::Whole, 0.0), -5.0);
    assert_eq!(x_of(Rounding::BeforeOrigin, 1.5), -6.0);
    assert_eq!(x_of(Rounding::AfterOrigin, 1.5), -5.0);
    assert_eq!(x_of(Rounding::Label { inset: 2 }, 0.5), -7.0);
    assert_eq!(x_of(Rounding::Fractional, 0.0), -4.25);
}

#[test]
fn only_whole_rounding_rounds_the_middle_down() {
    let centre = |rounding| Placement::plain(rounding).pose(Size::new(5, 4)).centre;
    assert_eq!([centre(Rounding::Whole), centre(Rounding::AfterOrigin)], [vec2(2.0, 2.0), vec2(2.5, 2.0)]);
}

#[test]
fn cameras_nest_keep_fractions_and_are_undone() {
    let mut canvas = canvas();
    canvas.set_origin([1, 0]);
    canvas.enter(Scope::Camera(moved(10.0, 2.0)));
    canvas.enter(Scope::Camera(moved(3.0, 4.0)));
    assert_eq!(canvas.anchor(dvec2(0.25, 0.0), Rounding::Whole, Vec2::ZERO).position().x, 0.25);
    assert_eq!(canvas.to_local(dvec2(17.0, 8.0)), dvec2(0.25, 1.0));
    canvas.leave_all();
    assert_eq!(canvas.to_local(dvec2(17.0, 8.0)), dvec2(18.0, 8.0));
}

#[test]
fn draws_keep_their_camera_and_clip_through_the_sort() {
    let host = Host::new([flat(2, 1, RED), flat(8, 1, BLUE)]);
    let mut target = Target::new(Size::new(8, 1), Color::CLEAR);
    target.canvas.enter(Scope::Clip { corner: dvec2(0.0, 0.0), size: dvec2(5.0, 1.0) });
    target.canvas.enter(Scope::Camera(moved(2.0, 2.0)));
    host.draw(&mut target, [0.0, 0.0], 0, 1.0);
    target.canvas.leave_all();
    host.draw(&mut target, [1.0, 0.0], 1, 0.0);
    assert_eq!(row(&host, &mut target), ".brrrbbb");
}

#[test]
fn discard_cuts_every_list_back_to_the_mark() {
    let host = Host::new([flat(1, 1, RED), flat(1, 1, BLUE)]);
    let mut target = Target::new(Size::new(3, 1), Color::CLEAR);
    host.draw(&mut target, [0.0, 0.0], 0, 0.0);
    target.canvas.decide();
    host.draw(&mut target, [1.0, 0.0], 1, 0.0);
    target.canvas.draw_map(MapPlacement::default(), 7, [Ok::<_, Error>(host.drawable(1))].into_iter(), 0.0).unwrap();
    assert_eq!(target.canvas.host_values().collect::<Vec<_>>(), [0, 1, 7]);
    target.canvas.discard();
    assert_eq!(target.canvas.host_values().collect::<Vec<_>>(), [0]);
    host.draw(&mut target, [2.0, 0.0], 1, 0.0);
    assert_eq!(row(&host, &mut target), "r.b");
}

#[test]
fn an_image_drawn_on_two_canvases_in_turn_stays_on_the_quick_way() {
    let host = Host::new([flat(1, 1, RED)]);
    let mut targets = [(); 2].map(|()| Target::new(Size::new(1, 1), Color::CLEAR));
    targets.iter_mut().for_each(|target| host.draw(target, [0.0, 0.0], 0, 0.0));
    for turn in 0..8 {
        assert!(targets[turn % 2].canvas.draw_again([0, 0], host.images[0].key(), Paint::PLAIN, 0.0).is_some());
    }
}

#[test]
fn each_source_is_listed_once_whatever_its_key() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut sources = Sources::default();
    let mut listed = Vec::new();
    for _ in 0..20_000 {
        if random.u32(..500) == 0 {
            listed.truncate(random.usize(..=listed.len()));
            sources.truncate(listed.len());
        }
        // Shifted keys share their low bits, and so their hints.
        let key = SourceKey(random.u64(..200) << random.choice([0, 10, 20]).unwrap());
        let expected = listed.iter().position(|&known| known == key).unwrap_or_else(|| {
            listed.push(key);
            listed.len() - 1
        });
        assert_eq!(sources.index_of(Drawable::hosted(key, Size::default(), ())).unwrap().0 as usize, expected);
    }
}

#[test]
fn questions_start_again_if_the_draws_are_cut_back() {
    let host = Host::new([flat(32, 48, RED)]);
    let mut canvas = canvas();
    let mut draw_map =
        |map| canvas.draw_map(MapPlacement::default(), map, [Ok::<_, Error>(host.drawable(0))].into_iter(), 0.0);
    draw_map(7).unwrap();
    canvas.decide();
    let mut ticket = Ticket::default();
    let mut ask = |canvas: &mut Canvas<usize>| match canvas.next_question(&mut ticket).unwrap() {
        Some(Question::Cells { map, range, .. }) => Some((map, range.counts, ticket)),
        _ => None,
    };
    let (map, counts, stale) = ask(&mut canvas).unwrap();
    assert_eq!((map, counts), (7, [2, 1]));
    canvas.discard();
    let (.., fresh) = ask(&mut canvas).unwrap();
    canvas.answer_cells(stale, 0, &[0]);
    canvas.answer_cells(fresh, 1, &[0]);
    assert!(ask(&mut canvas).is_none());
    assert_eq!(canvas.draws.cells[..], [EMPTY_CELL, 0]);
}
