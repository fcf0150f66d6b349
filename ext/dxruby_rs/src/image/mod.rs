//! `DXRuby::Image`: its life cycle, and the making of new images.

mod editing;
pub mod files;
pub mod lettering;
mod noise;

use std::cell::Ref;

use graphics::image::{Bitmap, View, ViewMut};
use graphics::{Color, Rect, Size, Source};
use magnus::value::Lazy;
use magnus::{Class, DataTypeFunctions, Module, Object, RArray, RModule, Ruby, TypedData, Value};

use crate::accounting::admit;
use crate::engine::graphics;
use crate::ruby::raw::Array;
use crate::ruby::{Call, Channels, Error, FromArg, GvlCell, Receiver, Result, make, methods, ruby};

/// DXRuby's limit for `Image.new`. Loaded images may be larger.
const MAX_NEW_SIDE: u32 = 8192;

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::Image", free_immediately, size, wb_protected)]
pub struct Image {
    /// `None` once disposed, and before `initialize`.
    pub source: GvlCell<Option<Source>>,
}

impl DataTypeFunctions for Image {
    fn size(&self) -> usize {
        let pixels = self.source.measure(|source| source.as_ref().map_or(0, |source| source.size().area()));
        size_of::<Self>() + pixels * size_of::<Color>()
    }
}

impl Receiver for Image {
    const DESCRIPTION: &str = "an Image";
}

impl Image {
    pub fn wrap(pixels: Bitmap) -> Result<Value> {
        let source = graphics().create_image(pixels);
        admit(Self::wrap_source(source)?, 0)
    }

    fn wrap_source(source: Source) -> Result<Value> {
        Ok(make::object(Self { source: GvlCell::new(Some(source)) })?.value())
    }

    #[inline(always)]
    pub fn source(&self) -> Result<Ref<'_, Source>> {
        Ref::filter_map(self.source.borrow(), Option::as_ref).map_err(|_| Error::disposed("Image"))
    }

    #[inline(always)]
    pub fn size(&self) -> Result<Size> {
        Ok(self.source()?.size())
    }

    #[inline(always)]
    pub fn read<R>(&self, read: impl FnOnce(View) -> R) -> Result<R> {
        Ok(read(graphics().pixels(&*self.source()?)))
    }

    pub fn edit<R>(&self, edit: impl FnOnce(&mut ViewMut) -> R) -> Result<R> {
        let source = self.source()?;
        Ok(edit(&mut graphics().pixels_mut(&source, source.size().into())))
    }

    fn start_with(call: Call, pixels: Bitmap) -> Result<Value> {
        let source = graphics().create_image(pixels);
        call.receiver::<Self>()?.source.replace(Some(source));
        admit(call.this, 0)
    }

    fn copy(&self) -> Result<Bitmap> {
        Ok(self.read(|image| image.to_bitmap())??)
    }
}

fn initialize(call: Call) -> Result<Value> {
    let [width, height] = call.pair::<i32>(0, ["width", "height"])?;
    let color = call.get_or(2, "color", Color::CLEAR)?;
    Image::start_with(call, Bitmap::new(Size::within(MAX_NEW_SIDE, width.into(), height.into())?, color)?)
}

fn initialize_copy(call: Call) -> Result<Value> {
    Image::start_with(call, Image::of(call.args[0], "the original")?.copy()?)
}

fn create_from_array(call: Call) -> Result<Value> {
    let ([width, height], data) = (call.pair::<i32>(0, ["width", "height"])?, call.get::<Array>(2, "data")?);
    let size = Size::checked(width, height)?;
    if data.len() < size.area() * 4 {
        let message = format!("data for {size} pixels needs {} numbers, not {}", size.area() * 4, data.len());
        return Err(Error::new(ruby().exception_type_error(), message));
    }
    let mut bitmap = Bitmap::new(size, Color::CLEAR)?;
    for (index, pixel) in bitmap.pixels_mut().iter_mut().enumerate() {
        for channel in 0..4 {
            *pixel = *pixel << 8 | u32::from(u8::from_arg(data.at(index * 4 + channel), "each value of data")?);
        }
    }
    Image::wrap(bitmap)
}

fn dispose(call: Call) -> Result<Value> {
    call.receiver::<Image>()?.source.take().ok_or_else(|| Error::disposed("Image"))?;
    graphics().release_dropped();
    Ok(call.this)
}

static DELAYED: Lazy<RArray> = Lazy::new(|_| make::empty_array().ok().expect("made on loading"));

fn delayed_dispose(call: Call) -> Result<Value> {
    call.receiver::<Image>()?.size()?;
    ruby().get_inner(&DELAYED).push(call.this)?;
    Ok(call.this)
}

/// Ends the frame for the images that were given `delayed_dispose`.
pub fn dispose_delayed() -> Result<()> {
    let delayed = ruby().get_inner(&DELAYED);
    for image in Array::from(delayed).iter() {
        Image::of(image, "a delayed image")?.source.take();
    }
    Ok(delayed.clear()?)
}

/// The optional x, y, width and height that `slice` and `load` take.
struct Crop(Option<([i32; 2], [Option<i32>; 2])>);

impl Crop {
    fn from_args(call: Call, first: usize) -> Result<Self> {
        let Some(x) = call.get(first, "x")? else { return Ok(Self(None)) };
        Ok(Self(Some(([x, call.get_or(first + 1, "y", 0)?], call.pair(first + 2, ["width", "height"])?))))
    }

    fn apply(&self, image: View) -> graphics::Result<Bitmap> {
        let Some((origin, extent)) = self.0 else { return image.to_bitmap() };
        image.part(Rect::inside(with_rest(origin, extent, image.size), image.size)?).to_bitmap()
    }
}

/// `[x, y, width, height]`, in which a missing extent reaches to the edge of the image.
fn with_rest(origin: [i32; 2], [width, height]: [Option<i32>; 2], image: Size) -> [i64; 4] {
    let [x, y] = origin.map(i64::from);
    [x, y, width.map_or(i64::from(image.width) - x, i64::from), height.map_or(i64::from(image.height) - y, i64::from)]
}

fn slice(call: Call) -> Result<Value> {
    let crop = Crop::from_args(call, 0)?;
    Image::wrap(call.receiver::<Image>()?.read(|image| crop.apply(image))??)
}

/// Cuts `sheet` by the counts and the sharing flag from argument `first` on.
fn tiles(call: Call, first: usize, sheet: impl FnOnce() -> Result<Bitmap>) -> Result<RArray> {
    let [columns, rows] = call.pair(first, ["the number of columns", "the number of rows"])?;
    let (shared, sheet) = (call.get_or(first + 2, "share", true)?, sheet()?);
    let sources = graphics().create_tiles(sheet, columns, rows, shared)?;
    let images = make::array_of_made(sources.into_iter().map(Image::wrap_source))?;
    admit(images, 0)
}

fn changed_copy(call: Call, change: impl FnOnce(&mut ViewMut)) -> Result<Value> {
    let mut copy = call.receiver::<Image>()?.copy()?;
    change(&mut copy.view_mut());
    Image::wrap(copy)
}

fn flush(call: Call) -> Result<Value> {
    let Channels { color, has_alpha } = call.get(0, "color")?;
    changed_copy(call, |image| image.flush(color, !has_alpha))
}

fn change_hls(call: Call) -> Result<Value> {
    let (hue, luminance, saturation) =
        (call.get(0, "hue")?, call.get_or(1, "luminance", 0)?, call.get_or(2, "saturation", 0)?);
    changed_copy(call, |image| image.change_hls(hue, luminance, saturation))
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("Image", ruby.class_object())?;
    class.define_alloc_func::<Image>();
    Lazy::force(&DELAYED, ruby);
    methods!(class.singleton_class()?, "create_from_array" 3..=3 => create_from_array)?;
    methods!(class,
        "initialize" 2..=3 => initialize,
        "initialize_copy" 1..=1 => initialize_copy,
        "dispose" 0..=0 => dispose,
        "delayed_dispose" 0..=0 => delayed_dispose,
        "disposed?" 0..=0 => |call| Ok(call.receiver::<Image>()?.source.borrow().is_none()),
        "width" 0..=0 => |call| Ok(call.receiver::<Image>()?.size()?.width),
        "height" 0..=0 => |call| Ok(call.receiver::<Image>()?.size()?.height),
        "slice" 0..=4 => slice,
        "slice_tiles" 2..=3 => |call| tiles(call, 0, || call.receiver::<Image>()?.copy()),
        "flush" 1..=1 => flush,
        "change_hls" 1..=3 => change_hls,
    )?;
    editing::init(class)?;
    lettering::init(class)?;
    files::init(class)?;
    noise::init(class)
}
