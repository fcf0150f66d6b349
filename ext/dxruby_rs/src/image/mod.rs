//! `DXRuby::Image`: its life cycle, and the making of new images.

mod bytes;
mod disposal;
mod editing;
pub mod files;
mod filters;
mod grid;
pub mod lettering;
mod noise;

use std::cell::{Ref, RefMut};

use graphics::image::{Bitmap, Image as Pixels, Snapshot, ViewMut};
use graphics::{Color, Rect, Size, SourceKey, Work};
use magnus::{Class, DataTypeFunctions, Module, Object, RArray, RModule, Ruby, TypedData, Value};

use crate::accounting::{count_new, make_room};
use crate::advice;
use crate::ruby::raw::Array;
use crate::ruby::{Channels, Error, FromArg, GvlCell, Held, Receiver, Result, Scratch};
use crate::ruby::{background, functions, handle_interrupts, make, methods, ruby};
pub use disposal::dispose_delayed;

/// DXRuby's limit for `Image.new`. Loaded images may be larger.
const MAX_NEW_SIDE: u32 = 8192;
/// A loop that needs the GVL lets other threads in after this many items.
const ITEMS_BETWEEN_INTERRUPTS: usize = 1 << 12;

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::Image", free_immediately, size, wb_protected)]
pub struct Image {
    /// `None` once disposed, and before `initialize`.
    pixels: GvlCell<Option<Pixels>>,
}

impl DataTypeFunctions for Image {
    fn size(&self) -> usize {
        let area = self.pixels.measure(|pixels| pixels.as_ref().map_or(0, |pixels| pixels.size().area()));
        size_of::<Self>() + area * size_of::<Color>()
    }
}

impl Receiver for Image {
    const DESCRIPTION: &str = "an Image";
}

impl Image {
    /// A new Ruby Image. No borrow may be held.
    pub fn wrap(pixels: Bitmap) -> Result<Value> {
        count_new(Self::wrap_uncounted(Pixels::new(pixels))?, 0)
    }

    /// An Array of new Ruby Images. No borrow may be held.
    pub fn wrap_all(images: Vec<Pixels>) -> Result<RArray> {
        let wrap = |(index, pixels): (usize, Pixels)| {
            if index % ITEMS_BETWEEN_INTERRUPTS == 0 {
                handle_interrupts()?;
            }
            Self::wrap_uncounted(pixels)
        };
        count_new(make::array_of_made(images.into_iter().enumerate().map(wrap))?, 0)
    }

    fn wrap_uncounted(pixels: Pixels) -> Result<Value> {
        Ok(make::object(Self { pixels: GvlCell::new(Some(pixels)) })?.value())
    }

    #[inline(always)]
    pub fn pixels(&self) -> Result<Ref<'_, Pixels>> {
        Ref::filter_map(self.pixels.borrow(), Option::as_ref).map_err(|_| Error::disposed("Image"))
    }

    #[inline(always)]
    fn pixels_mut(&self) -> Result<RefMut<'_, Pixels>> {
        RefMut::filter_map(self.pixels.borrow_mut(), Option::as_mut).map_err(|_| Error::disposed("Image"))
    }

    /// `None` if it is disposed.
    #[inline(always)]
    pub fn key(&self) -> Option<SourceKey> {
        Some(self.pixels.try_borrow().ok()?.as_ref()?.key())
    }

    #[inline(always)]
    pub fn size(&self) -> Result<Size> {
        Ok(self.pixels()?.size())
    }

    /// Its present pixels, which any thread may read while the Image changes.
    pub fn snapshot(&self) -> Result<Snapshot> {
        Ok(self.pixels()?.snapshot())
    }

    /// A copy of `part` after `change`, which takes `work_per_pixel`. Other threads may run meanwhile.
    fn changed_copy(
        &self,
        part: Rect,
        work_per_pixel: u64,
        change: impl FnOnce(ViewMut) + Send + 'static,
    ) -> Result<Bitmap> {
        make_room(part.size.bytes())?;
        let snapshot = self.snapshot()?;
        let work = Work::of_new_pixels(part.size) + Work::of_pixels(part.size) * work_per_pixel;
        let copy = move |_: &_| {
            let mut copy = snapshot.view().part(part).to_bitmap()?;
            change(copy.view_mut());
            graphics::Result::Ok(copy)
        };
        Ok(background::run(work, copy)??)
    }

    fn copy(&self) -> Result<Bitmap> {
        self.changed_copy(self.size()?.into(), 0, |_| {})
    }
}

fn start_with(this: &Held<Image>, pixels: Bitmap) -> Result<Value> {
    this.pixels.replace(Some(Pixels::new(pixels)));
    count_new(this.value(), 0)
}

fn initialize(this: Held<Image>, width: i32, height: i32, color: Option<Color>) -> Result<Value> {
    let size = Size::within(MAX_NEW_SIDE, width.into(), height.into())?;
    make_room(size.bytes())?;
    let fill = move |_: &_| Bitmap::new(size, color.unwrap_or(Color::CLEAR));
    start_with(&this, background::run(Work::of_new_pixels(size), fill)??)
}

fn initialize_copy(this: Held<Image>, original: Held<Image>) -> Result<Value> {
    start_with(&this, original.copy()?)
}

fn create_from_array(width: i32, height: i32, data: Array) -> Result<Value> {
    let size = Size::checked(width, height)?;
    if data.len() < size.area() * 4 {
        let message = format!("data for {size} pixels needs {} numbers, not {}", size.area() * 4, data.len());
        return Err(Error::new(ruby().exception_type_error(), message));
    }
    make_room(size.bytes())?;
    // Converting may run Ruby code, so Ruby owns the pixels from the start.
    let image = Image::of(Image::wrap(Bitmap::new(size, Color::CLEAR)?)?, "the image")?;
    Scratch::with(|scratch| {
        let mut row = scratch.list::<u32>(size.width.into())?;
        for y in 0..size.height {
            handle_interrupts()?;
            row.clear();
            for index in (0..size.width.into()).map(|x: usize| usize::from(y) * usize::from(size.width) + x) {
                let channel = |channel| u8::from_arg(data.at(index * 4 + channel), "each value of data");
                row.push(u32::from_be_bytes([channel(0)?, channel(1)?, channel(2)?, channel(3)?]));
            }
            let mut pixels = image.pixels_mut()?;
            if pixels.size() == size {
                pixels.edit(Rect::new(0, y, size.width, 1), |mut view| view.row(y.into()).copy_from_slice(&row))?;
            }
        }
        Ok(image.value())
    })
}

/// The optional x, y, width and height that `slice` and `load` take. Without x, the rest are ignored.
#[derive(Clone, Copy)]
struct Crop(Option<([i32; 2], [Option<i32>; 2])>);

impl Crop {
    fn new(x: Option<i32>, y: Option<i32>, width: Option<i32>, height: Option<i32>) -> Self {
        Self(x.map(|x| ([x, y.unwrap_or(0)], [width, height])))
    }

    fn rect_in(self, image: Size) -> graphics::Result<Rect> {
        self.0.map_or(Ok(image.into()), |(origin, extent)| Rect::inside(with_rest(origin, extent, image), image))
    }
}

/// `[x, y, width, height]`, in which a missing extent reaches to the edge of the image.
fn with_rest(origin: [i32; 2], [width, height]: [Option<i32>; 2], image: Size) -> [i64; 4] {
    let [x, y] = origin.map(i64::from);
    [x, y, width.map_or(i64::from(image.width) - x, i64::from), height.map_or(i64::from(image.height) - y, i64::from)]
}

fn slice(this: Held<Image>, x: Option<i32>, y: Option<i32>, width: Option<i32>, height: Option<i32>) -> Result<Value> {
    let part = Crop::new(x, y, width, height).rect_in(this.size()?)?;
    Image::wrap(this.changed_copy(part, 0, |_| {})?)
}

fn tiles(sheet: Bitmap, columns: i32, rows: i32, share: Option<bool>) -> Result<RArray> {
    advice::check_tiles(sheet.size(), columns, rows)?;
    let is_shared = share.unwrap_or(true);
    let work = if is_shared { Work::NONE } else { Work::of_new_pixels(sheet.size()) };
    Image::wrap_all(background::run(work, move |_| Pixels::tiles(sheet, columns, rows, is_shared))??)
}

fn slice_tiles(this: Held<Image>, columns: i32, rows: i32, share: Option<bool>) -> Result<RArray> {
    let grid = Pixels::checked_grid(columns, rows)?;
    make_room(grid.iter().product::<i64>() as usize * Pixels::OVERHEAD_BYTES)?;
    tiles(this.copy()?, columns, rows, share)
}

fn flush(this: Held<Image>, Channels { color, has_alpha }: Channels) -> Result<Value> {
    Image::wrap(this.changed_copy(this.size()?.into(), 1, move |mut copy| copy.flush(color, !has_alpha))?)
}

fn change_hls(this: Held<Image>, hue: i32, luminance: Option<i32>, saturation: Option<i32>) -> Result<Value> {
    let change = move |mut copy: ViewMut| copy.change_hls(hue, luminance.unwrap_or(0), saturation.unwrap_or(0));
    Image::wrap(this.changed_copy(this.size()?.into(), 12, change)?)
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("Image", ruby.class_object())?;
    class.define_alloc_func::<Image>();
    functions!(class.singleton_class()?, "create_from_array"(width, height, data) => create_from_array)?;
    methods!(class,
        "initialize"(width, height, [color]) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "width"() => |this: Held<Image>| Ok(this.size()?.width),
        "height"() => |this: Held<Image>| Ok(this.size()?.height),
        "slice"([x, y, width, height]) => slice,
        "slice_tiles"(columns, rows, [share]) => slice_tiles,
        "flush"(color) => flush,
        "change_hls"(hue, [luminance, saturation]) => change_hls,
    )?;
    disposal::init(class)?;
    editing::init(class)?;
    lettering::init(class)?;
    files::init(class)?;
    bytes::init(class)?;
    filters::init(class)?;
    grid::init(class)?;
    noise::init(class)
}
