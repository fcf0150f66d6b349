//! Draws through an effect. Vertex shaders, clipping and the setting up of interpolation all
//! happen here, so a renderer only runs a pixel program over the pixels that a quad covers.

use effect::{Address, Interpolant, PixelInputs, Program};
use glam::{DVec2, Vec2, Vec4, vec2};
use memory::ArenaVec;

use super::warps::snap;
use super::{Builder, Equation, Warp};
use crate::canvas::Pose;
use crate::job::SourceIndex;
use crate::{Blend, Filter, Paint, Result, Size};

/// Clipping by six planes leaves at most this many triangles of a quad's two.
const MOST_TRIANGLES: usize = 14;

/// One pass over one triangle or parallelogram.
#[derive(Clone, Copy)]
pub(crate) struct Shading<'a> {
    pub program: &'a Program,
    pub constants: &'a [f32],
    pub samplers: &'a [BoundSampler],
    pub equation: Equation,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BoundSampler {
    /// Its whole texture is read. With none it reads opaque black, as in Direct3D.
    pub texture: Option<SourceIndex>,
    pub address: [Address; 2],
    pub filter: Filter,
}

/// A corner in clip space, then its interpolants, and last whether its loops overran.
type Corner<'a> = &'a [f32];

/// What all the passes of one draw share.
struct ShadedDraw<'a> {
    parameters: &'a [f32],
    textures: &'a [Option<SourceIndex>],
    source: SourceIndex,
    warp: Warp,
    shrinks: bool,
    paint: Paint,
}

impl<'a> Builder<'a> {
    /// `effect` is an index into the Job's effects.
    pub fn shaded(
        &mut self,
        position: DVec2,
        source: SourceIndex,
        pose: Pose,
        effect: u32,
        paint: Paint,
    ) -> Result<()> {
        let draws = &self.job.draws;
        let effect = &draws.effects[effect as usize];
        let image = &self.job.sources[source.0 as usize];
        if image.rect.size.area() == 0 {
            return Ok(());
        }
        let most_quads = 2 * MOST_TRIANGLES * effect.technique.passes.len();
        self.make_room(most_quads, most_quads)?;
        let corners = self.corners_of(self.affine_for(position, pose), [Vec2::ZERO, image.rect.size.as_vec2()]);
        let draw = &ShadedDraw {
            parameters: &draws.parameters[effect.parameters.clone()],
            textures: &draws.effect_textures[effect.textures.clone()],
            source,
            warp: self.warp(corners, [Vec2::ZERO, Vec2::ONE], Filter::Linear),
            shrinks: self.pose_shrinks(pose, corners, image.rect.size),
            paint,
        };
        let whole = image.texture.size().as_vec2();
        let first = image.rect.origin() / whole;
        let last = (image.rect.origin() + image.rect.size.as_vec2()) / whole;
        let alpha = f32::from(paint.color.alpha()) / 255.0;
        let own = [first, vec2(last.x, first.y), last, vec2(first.x, last.y)].map(|point| [point.x, point.y, alpha]);
        for pass in &effect.technique.passes {
            let Some(vertex) = &pass.vertex else {
                let value = |corner: usize, index: usize| match pass.interpolants[index] {
                    Interpolant::Computed => 0.0,
                    interpolant => own[[0, 1, 3][corner]][interpolant as usize],
                };
                self.shaded_shape(draw, pass, draw.warp.corners, [1.0; 3], value);
                continue;
            };
            if self.vertices_overran && vertex.can_overrun {
                continue;
            }
            let arena = self.quads.bump();
            let registers = arena.alloc_slice_fill_default(vertex.setup_registers());
            let [a, b, c, d] = [0, 1, 2, 3].map(|corner| {
                // DXRuby moves its vertices by half a pixel, since Direct3D 9 has pixel centres on whole numbers.
                let at = draw.warp.corners[corner] - 0.5;
                let [u, v, alpha] = own[corner];
                ArenaVec::from_iter_in(vertex.set_up(draw.parameters, &[at.x, at.y, u, v, alpha], registers), arena)
                    .into_bump_slice()
            });
            self.vertices_overran |= [a, b, c, d].iter().any(|corner| corner.last() != Some(&0.0));
            for triangle in [[a, b, d], [b, c, d]] {
                let visible = clipped(arena, triangle);
                for later in visible.windows(2).skip(1) {
                    self.projected(draw, pass, [visible[0], later[0], later[1]]);
                }
            }
        }
        Ok(())
    }

    fn projected(&mut self, draw: &ShadedDraw<'a>, pass: &'a effect::Pass, triangle: [Corner; 3]) {
        let half = self.job.size.as_vec2() / 2.0;
        let [a, b, c] = triangle.map(|corner| {
            snap((vec2(1.0 + corner[0] / corner[3], 1.0 - corner[1] / corner[3]) * half + 0.5).as_dvec2())
        });
        self.shaded_shape(draw, pass, [a, b, b, c], triangle.map(|corner| corner[3].recip()), |corner, index| {
            triangle[corner][4 + index]
        });
    }

    /// `one_over_w` and `value` are for the first, second and last of `corners`.
    fn shaded_shape(
        &mut self,
        draw: &ShadedDraw<'a>,
        pass: &'a effect::Pass,
        corners: [Vec2; 4],
        one_over_w: [f32; 3],
        value: impl Fn(usize, usize) -> f32,
    ) {
        let warp = Warp { corners, shading: self.shadings.len() as u32, ..draw.warp };
        let count = self.quads.len();
        self.warped(draw.source, warp, draw.paint);
        if self.quads.len() == count {
            return;
        }
        let arena = self.quads.bump();
        let inputs = arena.alloc_slice_fill_default(PixelInputs::PLANES + 3 * (1 + pass.interpolants.len()));
        corners[0].write_to_slice(&mut inputs[PixelInputs::ORIGIN..]);
        let samplers = arena.alloc_slice_fill_with(pass.samplers.len(), |index| {
            let (bound, size) = self.bind(draw, &pass.samplers[index]);
            let facts = [size.width.into(), size.height.into(), u8::from(bound.filter == Filter::Linear).into()];
            inputs[PixelInputs::SAMPLERS + 3 * index..][..3].copy_from_slice(&facts);
            bound
        });
        let [first, second] = [corners[1], corners[3]].map(|corner| (corner - corners[0]).as_dvec2());
        for (number, plane) in inputs[PixelInputs::PLANES..].as_chunks_mut().0.iter_mut().enumerate() {
            let [a, b, c] = [0, 1, 2].map(|corner| {
                f64::from(one_over_w[corner] * number.checked_sub(1).map_or(1.0, |index| value(corner, index)))
            });
            let slope: DVec2 = (first.perp() * (c - a) - second.perp() * (b - a)) / first.perp_dot(second);
            *plane = [a, slope.x, slope.y].map(|number| number as f32);
        }
        let program = &pass.pixel;
        let registers = arena.alloc_slice_fill_default(program.setup_registers());
        let constants =
            ArenaVec::from_iter_in(program.set_up(draw.parameters, inputs, registers), arena).into_bump_slice();
        let equation = Equation::from(draw.paint.blend).under(&pass.blend, self.job.is_screen);
        let shading = Shading { program, constants, samplers, equation };
        self.shadings.push(shading);
        if equation == Blend::Multiply.into() && !self.job.is_opaque {
            self.warped(draw.source, Warp { shading: self.shadings.len() as u32, ..warp }, draw.paint);
            self.shadings.push(Shading { equation: Equation::rest_of_multiply(), ..shading });
        }
    }

    /// With the size of the texture that it reads.
    fn bind(&self, draw: &ShadedDraw, sampler: &effect::Sampler) -> (BoundSampler, Size) {
        let source = sampler.texture.map_or(Some(draw.source), |variable| draw.textures[variable]);
        let texture = source.filter(|&source| self.size_of(source).area() > 0);
        let filter = match sampler.linear[usize::from(!draw.shrinks)] {
            Some(true) => Filter::Linear,
            Some(false) => Filter::Point,
            None => self.filter_for(draw.shrinks),
        };
        (
            BoundSampler { texture, address: sampler.address, filter },
            texture.map_or(Size::new(1, 1), |source| self.job.sources[source.0 as usize].texture.size()),
        )
    }
}

/// The part of a triangle between the near and far planes, and not far outside the target.
fn clipped<'a>(arena: &'a memory::Arena, triangle: [Corner<'a>; 3]) -> ArenaVec<'a, Corner<'a>> {
    const REACH: f32 = 4.0;
    let planes = [Vec4::Z, Vec4::W - Vec4::Z]
        .into_iter()
        .chain([Vec4::X, Vec4::Y, -Vec4::X, -Vec4::Y].map(|side| Vec4::W * REACH + side));
    planes.fold(ArenaVec::from_iter_in(triangle, arena), |polygon, plane| {
        let mut kept = ArenaVec::new_in(arena);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [near, far] = [from, to].map(|corner| plane.dot(Vec4::from_slice(corner)));
            kept.extend((near >= 0.0).then_some(from));
            if (near >= 0.0) != (far >= 0.0) {
                // Always from the inside, so that two triangles cut their shared edge at the same point.
                let (inside, outside, t) =
                    if near >= 0.0 { (from, to, near / (near - far)) } else { (to, from, far / (far - near)) };
                kept.push(
                    arena.alloc_slice_fill_with(from.len(), |index| {
                        inside[index] + (outside[index] - inside[index]) * t
                    }),
                );
            }
        }
        kept
    })
}
