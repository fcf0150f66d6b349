//! Every instruction set against the blend formulas, worked out in floating point.

use glam::vec2;

use super::Cpu;
use crate::draw::{Blend, Filter, Paint, Pass, Placed, Quad, Tint, Warp};
use crate::image::Bitmap;
use crate::target::{Renderer, Texture, Textures};
use crate::{Color, Rect, Size};

const SIZE: Size = Size::new(45, 37);
const BLENDS: [Blend; 6] = [Blend::Alpha, Blend::None, Blend::Add, Blend::Add2, Blend::Sub, Blend::Sub2];

fn noise(random: &mut fastrand::Rng) -> Bitmap {
    Bitmap::from_pixels(SIZE, (0..SIZE.area()).map(|_| random.u32(..))).unwrap()
}

fn drawn(level: fearless_simd::Level, source: &Bitmap, below: &Bitmap, quad: Quad, warps: &[Warp]) -> Bitmap {
    let mut textures = Textures::default();
    let [texture, target] = [source, below].map(|pixels| {
        let pixels = pixels.view().to_bitmap().ok();
        textures.insert(Texture {
            size: SIZE,
            pixels,
            background: Color::CLEAR,
            dirty: None,
            is_target: true,
            users: 1,
        })
    });
    let placed = [Placed { texture, rect: SIZE.into(), whole: SIZE, opaque: false }];
    Cpu::with_level(level).render(&Pass::single(target, &[quad], warps, &placed), &mut textures).unwrap();
    textures[target].pixels.take().unwrap()
}

fn formula(paint: Paint, source: Color, below: Color) -> [f64; 4] {
    let unit = |color: Color| color.argb().map(|channel| f64::from(channel) / 255.0);
    let (texel, tint, d) = (unit(Color(source.0 | paint.tint.saturated_bits())), unit(paint.color), unit(below));
    let a = texel[0] * tint[0];
    [0, 1, 2, 3].map(|i| {
        let s = texel[i] * tint[i];
        let mixed = match paint.blend {
            Blend::None => s,
            _ if i == 0 => a + d[0] * (1.0 - a),
            Blend::Alpha => s * a + d[i] * (1.0 - a),
            Blend::Add => s * a + d[i],
            Blend::Add2 => s + d[i] * (1.0 - a),
            Blend::Sub => d[i] * (1.0 - a),
            Blend::Sub2 => d[i] * (1.0 - s),
        };
        mixed.min(1.0) * 255.0
    })
}

#[test]
fn rectangles_follow_the_blend_formulas_and_touch_nothing_else() {
    let mut random = fastrand::Rng::with_seed(4);
    for level in crate::simd::all_levels().repeat(150) {
        let (source, below) = (noise(&mut random), noise(&mut random));
        let (x, y) = (random.u16(..SIZE.width), random.u16(..SIZE.height));
        let area = Rect::new(x, y, random.u16(1..=SIZE.width - x), random.u16(1..=SIZE.height - y));
        let (color, blend) = (Color(random.u32(..)), BLENDS[random.usize(..6)]);
        let [multiply, silhouette] = [Tint::Multiply, Tint::Silhouette].map(|tint| Paint { color, tint, blend });
        let paint = [Paint::PLAIN, Paint::solid(color), multiply, silhouette][random.usize(..4)];
        let result =
            drawn(level, &source, &below, Quad { area, texel: [0, 0], texture: 0, warp: Quad::UNWARPED, paint }, &[]);
        for index in 0..SIZE.area() as i32 {
            let (column, row) = (index % i32::from(SIZE.width), index / i32::from(SIZE.width));
            let [got, was] = [&result, &below].map(|bitmap| bitmap.view().get(column, row).unwrap());
            match source.view().part(area.size.into()).get(column - i32::from(x), row - i32::from(y)) {
                None => assert_eq!(got, was),
                Some(texel) => {
                    let mut errors =
                        formula(paint, texel, was).into_iter().zip(got.argb()).map(|(want, got)| want - f64::from(got));
                    assert!(
                        errors.all(|error| error.abs() <= 1.5),
                        "{level:?} {paint:?} {texel:x?} over {was:x?} gave {got:x?}"
                    );
                }
            }
        }
    }
}

#[test]
fn every_instruction_set_warps_alike() {
    let mut random = fastrand::Rng::with_seed(5);
    for filter in [Filter::Point, Filter::Linear].repeat(50) {
        let (source, below) = (noise(&mut random), noise(&mut random));
        let corners = [(); 4].map(|()| vec2(random.i32(-20..60) as f32, random.i32(-20..60) as f32));
        let warps = [Warp::new(corners, [vec2(0.01, 0.01), SIZE.as_vec2()], filter)];
        let quad = Quad { area: SIZE.into(), texel: [0, 0], texture: 0, warp: 0, paint: Paint::new(255, Blend::None) };
        let pictures: Vec<_> =
            crate::simd::all_levels().into_iter().map(|level| drawn(level, &source, &below, quad, &warps)).collect();
        for picture in &pictures {
            // Without a fused multiply-add, a sample may land one 256th of a texel away.
            let differing = picture.pixels().iter().zip(pictures[0].pixels()).filter(|(a, b)| a != b).count();
            assert!(differing <= 8, "{differing} pixels differ");
        }
    }
}
