//! Drawing an SVG. It reads no other file and no address.
//!
//! A few lines of SVG can ask for endless work, and the library cannot be stopped once it has begun. So each of its
//! three steps is weighed first: `expansion` weighs the text and then the XML, and `cost` weighs the drawing.

mod budget;
mod cost;
mod expansion;
mod fonts;
mod links;

use std::borrow::Cow;
use std::io::Read;
use std::sync::{Arc, Mutex};

use budget::{Budget, MAX_BYTES};
use fonts::Fonts;
use graphics::image::Bitmap;
use graphics::text::FontFinder;
use graphics::{Cancel, Error, Result};
use resvg::tiny_skia::{PixmapMut, Transform};
use resvg::usvg::{self, ImageHrefResolver, ImageKind, Resolvers, Tree};

use crate::Kind;
use crate::channels::written_as_rgba;
use crate::decode::unless_it_panics;
use crate::decode::webp::check_frame_sizes;
use crate::limits::picture_size;

/// Of SVG files that hold one another as `data:` addresses.
const MAX_FILE_NESTING: i64 = 4;

/// With neither side it has its own size. With both, it keeps its shape in the middle of that size.
#[derive(Clone, Copy, Default)]
pub struct SvgSize {
    pub width: Option<u16>,
    pub height: Option<u16>,
}

/// It recurses as deep as the file nests, which takes up to a few megabytes of stack.
pub fn draw_svg(file: &[u8], wanted: SvgSize, fonts: FontFinder, cancel: &Cancel) -> Result<Bitmap> {
    if Kind::of(file) != Kind::Svg {
        return Err(Error::codec("it is not an SVG picture"));
    }
    let parser = Parser { fonts: Fonts::new(fonts), budget: Mutex::default(), cancel };
    let tree = parser.parse(file, 1)?;

    let own = tree.size();
    let across = wanted.width.map(|width| f32::from(width) / own.width());
    let down = wanted.height.map(|height| f32::from(height) / own.height());
    let scale = across.into_iter().chain(down).reduce(f32::min).unwrap_or(1.0);
    let side = |wanted: Option<u16>, own: f32| wanted.map_or((own * scale).round().max(1.0) as i64, i64::from);
    let size = picture_size(side(wanted.width, own.width()), side(wanted.height, own.height()))?;
    let transform = if across.is_some() && down.is_some() {
        let left = (f32::from(size.width) - own.width() * scale) / 2.0;
        let top = (f32::from(size.height) - own.height() * scale) / 2.0;
        Transform::from_scale(scale, scale).post_translate(left, top)
    } else {
        // Rounding a side must leave no half-covered row at the edge.
        Transform::from_scale(f32::from(size.width) / own.width(), f32::from(size.height) / own.height())
    };

    let layer_bytes = cost::check(&tree, transform, size)?;
    let drawn = written_as_rgba(size, |rgba| {
        Error::unless_room("the layers of the SVG", layer_bytes)?;
        cancel.check()?;
        let mut pixmap = PixmapMut::from_bytes(rgba, size.width.into(), size.height.into()).expect("the sizes agree");
        unless_it_panics(Kind::Svg, || resvg::render(&tree, transform, &mut pixmap))
    })?;
    drawn.view().unpremultiplied()
}

struct Parser<'a> {
    fonts: Fonts,
    /// Shared with the files that this one holds.
    budget: Mutex<Budget>,
    cancel: &'a Cancel,
}

impl Parser<'_> {
    fn parse(&self, file: &[u8], nesting: i64) -> Result<Tree> {
        self.cancel.check()?;
        Error::unless_within("the nesting of SVG files", nesting, 1, MAX_FILE_NESTING)?;
        let file = unzipped(file)?;
        Error::unless_within("the number of bytes of an SVG", file.len() as i64, 0, MAX_BYTES)?;
        let text = str::from_utf8(&file).map_err(|_| Error::codec("the SVG file is not saved as UTF-8"))?;
        let xml = expansion::parse_within(&mut self.budget.lock().expect("its holder has not panicked"), text)?;

        // The library's callback cannot fail, so its error is kept here.
        let failure = Mutex::new(None);
        let embed = |file| self.embedded(file, nesting).map_err(|cause| *failure.lock().unwrap() = Some(cause)).ok();
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, file, _, _| embed(file).flatten()),
            resolve_string: Box::new(|_, _, _| None),
        };
        let options = usvg::Options { font_size: 16.0, font_family: "sans-serif".into(), ..Default::default() };
        let convert = || Tree::from_xmltree(&xml, &options, &Resolvers { image_href, font: &self.fonts });
        let tree = unless_it_panics(Kind::Svg, convert)?;
        match failure.into_inner().expect("its holder has not panicked") {
            Some(cause) => Err(cause),
            None => tree.map_err(damaged),
        }
    }

    /// A picture in a `data:` address. Like a browser, it leaves out one of an unknown format.
    fn embedded(&self, file: Arc<Vec<u8>>, nesting: i64) -> Result<Option<ImageKind>> {
        Ok(match Kind::of(&file) {
            Kind::Png => Some(ImageKind::PNG(file)),
            Kind::Jpeg => Some(ImageKind::JPEG(file)),
            Kind::Gif => Some(ImageKind::GIF(file)),
            Kind::WebP => check_frame_sizes(&file).map(|()| Some(ImageKind::WEBP(file)))?,
            Kind::Svg => Some(ImageKind::SVG(self.parse(&file, nesting + 1)?)),
            _ => None,
        })
    }
}

/// Stops one byte past the limit.
fn unzipped(file: &[u8]) -> Result<Cow<'_, [u8]>> {
    if !file.starts_with(&[0x1f, 0x8b]) {
        return Ok(Cow::Borrowed(file));
    }
    let mut text = Vec::new();
    flate2::read::GzDecoder::new(file).take(MAX_BYTES as u64 + 1).read_to_end(&mut text).map_err(damaged)?;
    Ok(Cow::Owned(text))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    crate::decode::damaged(Kind::Svg, cause)
}
