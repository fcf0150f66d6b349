//! What every band of one Job reads: the quads, their sources' pixels, and which bands each reaches.

use std::sync::atomic::AtomicBool;

use glam::Vec2;
use memory::Arena;

use super::blend::Form;
use super::sample::Texels;
use crate::image::{Bitmap, View};
use crate::job::{Ground, Job, Texture};
use crate::quads::{Ink, Quad, Quads, Warp};
use crate::{Cancel, Color, Coloring, Filter, Paint, Picture, Result, Source, Work};

/// How many quads one vector comparison sorts out.
pub const BLOCK: usize = 64;

pub struct Scene<'a> {
    pub start: Start<'a>,
    pub quads: Quads<'a>,
    /// By `SourceIndex`.
    pub sources: &'a [SourcePixels<'a>],
    pub ranges: BandRanges<'a>,
    pub work: Work,
    pub cancel: &'a Cancel,
    /// Set once a loop of a pixel program has been given up.
    pub overran: AtomicBool,
}

/// What a band holds before its first quad.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Fill(Color),
    Copy(&'a [u32]),
    Keep,
}

pub struct SourcePixels<'a> {
    /// The source's own rectangle.
    pub own: Texels<'a>,
    pub form: Form,
    /// `own` with premultiplied colours, if some quad filters it.
    pub weighted: Option<Texels<'a>>,
    /// All of its texture, as an effect sees it.
    pub whole: Texels<'a>,
}

/// The first and last band of each quad. Each band scans these for its own quads,
/// which leaves no binning to be done before the threads can start.
pub struct BandRanges<'a> {
    pub first: &'a [[u8; BLOCK]],
    pub last: &'a [[u8; BLOCK]],
}

impl BandRanges<'_> {
    pub const MAX_BANDS: usize = u8::MAX as usize;
}

impl<'a> Scene<'a> {
    /// `band_rows` is a power of two.
    pub fn new(
        arena: &'a Arena,
        job: &'a Job,
        quads: Quads<'a>,
        band_rows: usize,
        paints_over: bool,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let backdrop = last_backdrop(job, quads);
        let quads = Quads { list: &quads.list[backdrop.unwrap_or(0)..], ..quads };
        let start = match &job.ground {
            _ if paints_over || backdrop.is_some() => Start::Keep,
            Ground::Color(color) => Start::Fill(*color),
            Ground::Picture(picture) => Start::Copy(pixels_of(picture).pixels()),
        };
        let sources = arena.alloc_slice_fill_iter(job.sources.iter().map(SourcePixels::of));
        if !quads.warps.is_empty() || !quads.patches.is_empty() {
            add_weighted_copies(job, quads, sources)?;
        }

        let blocks = quads.list.len().div_ceil(BLOCK);
        let first = arena.alloc_slice_fill_copy(blocks, [u8::MAX; BLOCK]);
        let last = arena.alloc_slice_fill_copy(blocks, [0; BLOCK]);
        let shift = band_rows.trailing_zeros();
        let mut work = job.size.area() as u64 / 4;
        for ((quad, first), last) in quads.list.iter().zip(first.as_flattened_mut()).zip(last.as_flattened_mut()) {
            *first = (quad.area.y >> shift) as u8;
            *last = ((quad.area.bottom() - 1) >> shift) as u8;
            work = work.wrapping_add(quads.work_of(quad).0);
        }
        Ok(Self {
            start,
            quads,
            sources,
            ranges: BandRanges { first, last },
            work: Work(work),
            cancel,
            overran: false.into(),
        })
    }
}

impl<'a> SourcePixels<'a> {
    fn of(source: &'a Source) -> Self {
        let (pixels, form) = match &source.texture {
            Texture::Sheet(sheet) => (sheet.pixels(), Form::Plain),
            Texture::Picture(picture) => (pixels_of(picture), Form::Weighted),
        };
        Self {
            own: texels_or_blank(pixels.view().part(source.rect)),
            form: if source.is_opaque { Form::Opaque } else { form },
            weighted: None,
            whole: texels_or_blank(pixels.view()),
        }
    }
}

/// No quad reads an empty source.
fn texels_or_blank(view: View) -> Texels {
    Texels::new(view).unwrap_or(Texels::BLANK)
}

fn pixels_of(input: &Picture) -> &Bitmap {
    input.pixels().expect("the engine makes a Job's inputs first")
}

/// Filtering plain colours would mix in those of clear texels.
fn add_weighted_copies<'a>(job: &'a Job, quads: Quads, sources: &mut [SourcePixels<'a>]) -> Result<()> {
    let is_filtered = |warp: &Warp| warp.filter == Filter::Linear && quads.shading_of(warp).is_none();
    let weighted_source = |quad: &Quad| match quads.patch_of(quad).map(|patch| &patch.ink) {
        Some(Ink::Picture(picture)) => quad.paint.blend.weights_by_alpha().then_some(picture.source),
        Some(_) => None,
        None => (weights_texels(quad.paint) && quads.warp_of(quad).is_some_and(is_filtered)).then_some(quad.source),
    };
    for index in quads.list.iter().filter_map(weighted_source).map(|source| source.0 as usize) {
        if sources[index].form == Form::Plain
            && sources[index].weighted.is_none()
            && let Texture::Sheet(sheet) = &job.sources[index].texture
        {
            sources[index].weighted = Texels::new(sheet.premultiplied()?.view().part(job.sources[index].rect));
        }
    }
    Ok(())
}

/// Whether filtering for `paint` must weight each texel by its alpha.
#[inline(always)]
pub fn weights_texels(paint: Paint) -> bool {
    paint.coloring == Coloring::Tint && paint.blend.weights_by_alpha()
}

/// Most games start a frame with a backdrop, under which neither the ground nor any earlier quad shows.
fn last_backdrop(job: &Job, quads: Quads) -> Option<usize> {
    let can_cover =
        |source: &Source| source.is_opaque && (source.rect.size.area() >= job.size.area() || !quads.warps.is_empty());
    let reaches_every_corner = |warp: &Warp| {
        let [first, _, last, _] = warp.corners;
        let is_enough = first.min(last).cmple(Vec2::ZERO) & first.max(last).cmpge(job.size.as_vec2());
        warp.is_upright() && warp.shading == Warp::UNSHADED && is_enough.all()
    };
    let covers = |quad: &Quad| {
        quad.area.size == job.size
            && quad.paint == Paint::PLAIN
            && quads.warp_of(quad).is_none_or(reaches_every_corner)
            && can_cover(&job.sources[quad.source.0 as usize])
    };
    job.sources.iter().any(can_cover).then(|| quads.list.iter().rposition(covers)).flatten()
}
