//! Loading and saving images.

use graphics::image::{Bitmap, Snapshot};
use graphics::{Size, Work};
use magnus::{Object, RArray, RClass, RHash, RString, Value};
use pictures::{Format, Frame, Kind};

use super::{Crop, Image, tiles};
use crate::constants::{FORMAT_BMP, FORMAT_DDS, FORMAT_JPEG, FORMAT_PNG};
use crate::ruby::files::Path;
use crate::ruby::{Error, Held, Key, Options, Result, background, bytes, functions, make, methods};

/// Where a picture file's bytes come from.
#[derive(Clone, Copy)]
pub enum Origin {
    Path(Path),
    Memory(RString),
}

impl Origin {
    fn read(self) -> Result<Vec<u8>> {
        match self {
            Self::Path(path) => path.read(),
            Self::Memory(string) => bytes::from_string(string),
        }
    }

    /// Gives an error the name of the file.
    fn explain<T>(self, outcome: graphics::Result<T>) -> Result<T> {
        outcome.or_else(|cause| match self {
            Self::Path(path) => path.refuse(cause),
            Self::Memory(_) => Err(Error::dxruby(format_args!("cannot load the image: {cause}"))),
        })
    }

    pub fn picture(self) -> Result<Bitmap> {
        let file = self.read()?;
        if Kind::of(&file) == Kind::Svg {
            return self.draw_svg(file, [None, None]);
        }
        let work = pictures::decoding_work(&file);
        self.explain(background::run(work, move |cancel| pictures::decode(&file, cancel))?)
    }

    fn frames(self) -> Result<Vec<Frame>> {
        let file = self.read()?;
        if Kind::of(&file) == Kind::Svg {
            return Ok(vec![Frame { picture: self.draw_svg(file, [None, None])?, seconds: 0.0 }]);
        }
        self.explain(background::run(Work::LONG, move |cancel| pictures::decode_frames(&file, cancel))?)
    }

    #[cfg(feature = "svg")]
    fn draw_svg(self, file: Vec<u8>, [width, height]: [Option<u16>; 2]) -> Result<Bitmap> {
        let size = pictures::SvgSize { width, height };
        let fonts = crate::typesetting::fonts().finder();
        self.explain(background::run(Work::LONG, move |cancel| pictures::draw_svg(&file, size, fonts, cancel))?)
    }

    #[cfg(not(feature = "svg"))]
    fn draw_svg(self, _: Vec<u8>, _: [Option<u16>; 2]) -> Result<Bitmap> {
        self.explain(Err(graphics::Error::codec("this build has no support for SVG")))
    }
}

fn load(path: Path, x: Option<i32>, y: Option<i32>, width: Option<i32>, height: Option<i32>) -> Result<Value> {
    let origin = Origin::Path(path);
    let whole = origin.picture()?;
    let part = origin.explain(Crop::new(x, y, width, height).rect_in(whole.size()))?;
    if part.size == whole.size() {
        return Image::wrap(whole);
    }
    Image::wrap(background::run(Work::of_new_pixels(part.size), move |_| whole.view().part(part).to_bitmap())??)
}

fn load_tiles(path: Path, columns: i32, rows: i32, share: Option<bool>) -> Result<RArray> {
    tiles(Origin::Path(path).picture()?, columns, rows, share)
}

fn load_svg(origin: Origin, keywords: Option<RHash>) -> Result<Value> {
    let mut given = Options::new();
    let keywords = given.read_only(keywords, &[Key::Width, Key::Height])?;
    let width = keywords.get::<i32>(Key::Width)?;
    let height = keywords.get::<i32>(Key::Height)?;
    let size = Size::checked(width.unwrap_or(1), height.unwrap_or(1))?;
    Image::wrap(origin.draw_svg(origin.read()?, [width.and(Some(size.width)), height.and(Some(size.height))])?)
}

fn load_frames(origin: Origin) -> Result<RArray> {
    let pair = |frame: Frame| make::value((Image::wrap(frame.picture)?, frame.seconds));
    make::array_of_made(origin.frames()?.into_iter().map(pair))
}

/// The `FORMAT_*` that was given, else the one that the extension names.
pub fn format_for(path: Path, given: Option<i32>) -> Result<Format> {
    match given {
        Some(FORMAT_BMP) => Ok(Format::Bmp),
        Some(FORMAT_JPEG) => Ok(Format::Jpeg),
        Some(FORMAT_PNG) => Ok(Format::Png),
        Some(FORMAT_DDS) => Ok(Format::Dds),
        Some(other) => Err(Error::dxruby(format_args!("format must be one of the FORMAT_ constants, not {other}"))),
        None => {
            let name = path.name()?;
            Format::for_path(&name).map_err(|cause| Error::dxruby(format_args!("cannot save {name}: {cause}")))
        }
    }
}

/// The bytes of a file.
pub fn encode(picture: Snapshot, format: Format, quality: Option<u8>) -> Result<Vec<u8>> {
    let work = pictures::encoding_work(picture.view().size, format);
    Ok(background::run(work, move |cancel| pictures::encode(picture.view(), format, quality, cancel))??)
}

fn save(image: Held<Image>, path: Path, format: Option<i32>) -> Result<Value> {
    let format = format_for(path, format)?;
    path.save(&encode(image.snapshot()?, format, None)?)?;
    Ok(image.value())
}

pub fn init(class: RClass) -> Result<()> {
    functions!(class.singleton_class()?,
        "load"(path, [x, y, width, height]) => load,
        "load_tiles"(path, columns, rows, [share]) => load_tiles,
        "load_from_file_in_memory"(bytes) => |bytes| Image::wrap(Origin::Memory(bytes).picture()?),
        "load_svg"(path, [keywords]) => |path, keywords| load_svg(Origin::Path(path), keywords),
        "load_svg_from_memory"(bytes, [keywords]) => |bytes, keywords| load_svg(Origin::Memory(bytes), keywords),
        "load_frames"(path) => |path| load_frames(Origin::Path(path)),
        "load_frames_from_memory"(bytes) => |bytes| load_frames(Origin::Memory(bytes)),
    )?;
    methods!(class, "save"(path, [format]) => save)
}
