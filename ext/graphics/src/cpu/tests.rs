//! Every instruction set against the blend formulas, worked out in floating point.

use glam::dvec2;

use super::Cpu;
use crate::canvas::{Canvas, Drawable, Look, Placement, Rounding};
use crate::image::{Bitmap, Image};
use crate::job::Job;
use crate::{Blend, Cancel, Color, Coloring, Error, Filter, Filters, Paint, Rect, Size};

const SIZE: Size = Size::new(45, 37);
const BLENDS: [Blend; 10] = {
    use Blend::*;
    [Alpha, None, Add, Add2, Sub, Sub2, Multiply, Screen, Erase, Plus]
};

fn noise(random: &mut fastrand::Rng, size: Size) -> Bitmap {
    Bitmap::from_pixels(size, (0..size.area()).map(|_| random.u32(..))).unwrap()
}

fn drawn(
    level: fearless_simd::Level,
    source: &Image,
    below: &Bitmap,
    draw: impl FnOnce(&mut Canvas<()>, Drawable<()>) -> crate::Result<()>,
) -> Bitmap {
    let mut canvas = Canvas::new(SIZE, Color::CLEAR, false);
    draw(&mut canvas, Drawable::hosted(source.key(), source.size(), ())).unwrap();
    let mut job = Job::default();
    canvas.freeze_into(&mut job, |_, ()| Ok::<_, Error>(source.freeze())).unwrap();
    let mut pixels = below.view().to_bitmap().unwrap();
    Cpu::with_level(level).paint(&job, &mut pixels, true, Cancel::never()).unwrap();
    pixels
}

fn formula(look: &Look<()>, source: Color, below: Color) -> [f64; 4] {
    let unit = |color: Color| color.argb().map(|channel| f64::from(channel) / 255.0);
    let texel = unit(Color(source.0 | look.paint.coloring.saturated_bits()));
    let [tint, flash, d] = [look.paint.color, look.flash, below].map(unit);
    let a = texel[0] * tint[0];
    [0, 1, 2, 3].map(|i| {
        let flashed = |color: f64| color * (1.0 - flash[0]) + flash[i] * flash[0] * a;
        let plain = flashed(texel[i] * tint[i]);
        let weighted = flashed(texel[i] * tint[i] * a);
        let mixed = match look.paint.blend {
            Blend::None if i == 0 => a,
            Blend::Erase => d[i] * (1.0 - a),
            Blend::Plus if i == 0 => a + d[0],
            _ if i == 0 => a + d[0] * (1.0 - a),
            Blend::None => weighted,
            Blend::Opaque => plain,
            Blend::Alpha => weighted + d[i] * (1.0 - a),
            Blend::Add | Blend::Plus => weighted + d[i],
            Blend::Add2 => plain + d[i] * (1.0 - a),
            Blend::Sub => d[i] * (1.0 - a),
            Blend::Sub2 => d[i] * (1.0 - plain),
            Blend::Multiply => weighted * (d[i] + 1.0 - d[0]) + d[i] * (1.0 - a),
            Blend::Screen => weighted + d[i] * (1.0 - weighted),
        };
        mixed.min(1.0) * 255.0
    })
}

#[test]
fn rectangles_follow_the_blend_formulas_and_touch_nothing_else() {
    let mut random = fastrand::Rng::with_seed(4);
    for level in crate::simd::all_levels().repeat(200) {
        let [x, y] = [random.u16(..SIZE.width), random.u16(..SIZE.height)];
        let area = Rect::new(x, y, random.u16(1..=SIZE.width - x), random.u16(1..=SIZE.height - y));
        let source = Image::new(noise(&mut random, area.size));
        let below = noise(&mut random, SIZE).view().premultiplied().unwrap();
        let color = Color(random.u32(..));
        let blend = random.choice(BLENDS).unwrap();
        let [tint, silhouette] =
            [Coloring::Tint, Coloring::Silhouette].map(|coloring| Paint { color, coloring, blend });
        let paint = random.choice([Paint::PLAIN, Paint::solid(color), tint, tint, silhouette]).unwrap();
        let is_flashed = paint.coloring == Coloring::Tint && random.bool();
        let look =
            Look { flash: if is_flashed { Color(random.u32(..)) } else { Color::CLEAR }, ..Look::new(paint, 0.0) };
        // Each further step rounds to eight bits once more.
        let tolerance = if is_flashed || matches!(blend, Blend::Multiply | Blend::Screen) { 2.5 } else { 1.5 };
        let result = drawn(level, &source, &below, |canvas, image| {
            canvas.draw(area.origin().as_dvec2(), image, &Placement::plain(Rounding::Whole), &look)
        });
        for index in 0..SIZE.area() as i32 {
            let column = index % i32::from(SIZE.width);
            let row = index / i32::from(SIZE.width);
            let [got, was] = [&result, &below].map(|bitmap| bitmap.view().get(column, row).unwrap());
            let Some(texel) = source.read(|texels| texels.get(column - i32::from(x), row - i32::from(y))) else {
                assert_eq!(got, was);
                continue;
            };
            let mut errors =
                formula(&look, texel, was).into_iter().zip(got.argb()).map(|(want, got)| want - f64::from(got));
            assert!(
                errors.all(|error| error.abs() <= tolerance),
                "{level:?} {paint:?} {texel:x?} over {was:x?} gave {got:x?}"
            );
        }
    }
}

#[test]
fn every_instruction_set_warps_alike() {
    let mut random = fastrand::Rng::with_seed(5);
    for filter in [Filter::Point, Filter::Linear].repeat(50) {
        let source = Image::new(noise(&mut random, SIZE));
        let below = noise(&mut random, SIZE);
        let corners = [(); 4].map(|()| dvec2(random.i32(-20..60).into(), random.i32(-20..60).into()));
        let draw = |canvas: &mut Canvas<()>, image: Drawable<()>| {
            canvas.settings.filters = Filters { min: filter, mag: filter };
            canvas.draw_morph(corners, image, [1, 1], Paint::new(255, Blend::None), 0.0)
        };
        let pictures: Vec<_> =
            crate::simd::all_levels().into_iter().map(|level| drawn(level, &source, &below, draw)).collect();
        for picture in &pictures {
            // Without a fused multiply-add, a sample may land one 256th of a texel away.
            let differing = picture.pixels().iter().zip(pictures[0].pixels()).filter(|(a, b)| a != b).count();
            assert!(differing <= 8, "{differing} pixels differ");
        }
    }
}
