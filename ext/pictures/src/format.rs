//! The formats that can be written, and their names.

use graphics::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bmp,
    Dds,
    Gif,
    Jpeg,
    Png,
    Tga,
    #[cfg(feature = "webp")]
    WebP,
}

/// A PNG under one of these names would be a surprise.
const OTHER_PICTURE_EXTENSIONS: &[&str] = &[
    "avif", "cur", "emf", "eps", "exr", "hdr", "heic", "heif", "icns", "ico", "j2k", "jp2", "jxl", "jxr", "ktx",
    "ktx2", "pam", "pbm", "pcx", "pdf", "pfm", "pgm", "pnm", "ppm", "psd", "qoi", "svg", "svgz", "tif", "tiff", "wbmp",
    "webp", "wmf", "xbm", "xcf", "xpm",
];

impl Format {
    /// For messages.
    pub const NAMES: &str = if cfg!(feature = "webp") {
        "png, jpeg, webp, gif, bmp, tga or dds"
    } else {
        "png, jpeg, gif, bmp, tga or dds"
    };

    /// By one of its extensions, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "bmp" | "dib" => Some(Self::Bmp),
            "dds" => Some(Self::Dds),
            "gif" => Some(Self::Gif),
            "jpeg" | "jpg" | "jpe" | "jfif" => Some(Self::Jpeg),
            "png" => Some(Self::Png),
            "tga" => Some(Self::Tga),
            #[cfg(feature = "webp")]
            "webp" => Some(Self::WebP),
            _ => None,
        }
    }

    /// The format that the extension names. One that names no picture format gives PNG, as in DXRuby.
    pub fn for_path(path: &str) -> Result<Self> {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase();
        match Self::named(&extension) {
            Some(format) => Ok(format),
            None if OTHER_PICTURE_EXTENSIONS.contains(&extension.as_str()) => {
                Err(Error::codec(format_args!("a picture can be written as {}, but not as {extension}", Self::NAMES)))
            }
            None => Ok(Self::Png),
        }
    }

    /// Whether it can trade detail for size.
    pub fn has_quality(self) -> bool {
        match self {
            Self::Jpeg => true,
            #[cfg(feature = "webp")]
            Self::WebP => true,
            _ => false,
        }
    }
}
