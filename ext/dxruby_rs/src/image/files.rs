//! Loading and saving images.

use graphics::image::{Format, decode, encode};
use magnus::{Object, RClass, Value};

use super::{Crop, Image, tiles};
use crate::constants::{FORMAT_BMP, FORMAT_DDS, FORMAT_JPEG, FORMAT_PNG};
use crate::ruby::files::{Path, with_bytes};
use crate::ruby::{Call, Error, Result, methods};

fn load(call: Call) -> Result<Value> {
    let (path, crop) = (
        call.get::<Path>(0, "path")?,
        Crop::new(call.get(1, "x")?, call.get(2, "y")?, call.get(3, "width")?, call.get(4, "height")?),
    );
    let pixels = path.load(|file| {
        decode(file).and_then(|whole| if crop.0.is_some() { crop.apply(whole.view()) } else { Ok(whole) })
    })?;
    Image::wrap(pixels)
}

fn load_from_memory(call: Call) -> Result<Value> {
    let pixels = with_bytes(call.get(0, "the file's contents")?, decode);
    Image::wrap(pixels.map_err(|cause| Error::dxruby(format_args!("cannot load the image: {cause}")))?)
}

/// The `FORMAT_*` that was given, else the one that the extension names, else PNG.
pub fn format_for(path: Path, given: Option<i32>) -> Result<Format> {
    let name = path.name()?.to_ascii_lowercase();
    match (given, name.rsplit_once('.').map(|(_, extension)| extension)) {
        (Some(FORMAT_BMP), _) | (None, Some("bmp")) => Ok(Format::Bmp),
        (Some(FORMAT_JPEG), _) | (None, Some("jpg" | "jpeg")) => Ok(Format::Jpeg),
        (Some(FORMAT_DDS), _) | (None, Some("dds")) => Ok(Format::Dds),
        (Some(FORMAT_PNG) | None, _) => Ok(Format::Png),
        (Some(other), _) => {
            Err(Error::dxruby(format_args!("format must be one of the FORMAT_ constants, not {other}")))
        }
    }
}

fn save(call: Call) -> Result<Value> {
    let path = call.get(0, "path")?;
    let format = format_for(path, call.get(1, "format")?)?;
    path.save(&encode(call.receiver::<Image>()?.snapshot()?.view(), format)?)?;
    Ok(call.this)
}

pub fn init(class: RClass) -> Result<()> {
    methods!(class.singleton_class()?,
        "load" 1..=5 => load,
        "load_tiles" 3..=4 => |call| {
            let [columns, rows] = call.pair(1, ["columns", "rows"])?;
            tiles(call.get::<Path>(0, "path")?.load(decode)?, columns, rows, call.get(3, "share")?)
        },
        "load_from_file_in_memory" 1..=1 => load_from_memory,
    )?;
    methods!(class, "save" 1..=2 => save)?;
    Ok(())
}
