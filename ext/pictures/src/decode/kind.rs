//! Telling a file's format from its first bytes.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bmp,
    Dds,
    Gif,
    Hdr,
    Ico,
    Jpeg,
    Pfm,
    Png,
    Pnm,
    Svg,
    Tga,
    WebP,
    /// A picture format that we know only by name.
    Unsupported(&'static str),
    Unknown,
}

impl Kind {
    pub fn of(file: &[u8]) -> Self {
        match file {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [b'G', b'I', b'F', b'8', ..] => Self::Gif,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::WebP,
            [b'B', b'M', ..] => Self::Bmp,
            // A DIB is a BMP that starts with the size of its second header.
            [12 | 40 | 52 | 56 | 108 | 124, 0, 0, 0, ..] => Self::Bmp,
            [b'D', b'D', b'S', b' ', ..] => Self::Dds,
            [b'#', b'?', b'R', ..] => Self::Hdr,
            [0, 0, 1, 0, ..] => Self::Ico,
            [b'P', b'F' | b'f', space, ..] if space.is_ascii_whitespace() => Self::Pfm,
            [b'P', b'1'..=b'7', ..] => Self::Pnm,
            [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => Self::Unsupported("TIFF"),
            [b'8', b'B', b'P', b'S', ..] => Self::Unsupported("Photoshop"),
            [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => Self::Unsupported("AVIF"),
            [_, _, _, _, b'f', b't', b'y', b'p', b'h', b'e', ..] => Self::Unsupported("HEIC"),
            [0xff, 0x0a, ..] | [_, _, _, _, b'J', b'X', b'L', b' ', ..] => Self::Unsupported("JPEG XL"),
            // TGA has no signature, but few values are allowed for its palette flag and its type.
            [_, 0 | 1, 1..=3 | 9..=11, ..] => Self::Tga,
            // SVG is the only picture format that is kept in gzip.
            [0x1f, 0x8b, ..] => Self::Svg,
            _ if is_svg_text(file) => Self::Svg,
            _ => Self::Unknown,
        }
    }
}

fn is_svg_text(file: &[u8]) -> bool {
    let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file).trim_ascii_start();
    let is_utf16 = matches!(file, [0xff, 0xfe, b'<', 0, ..] | [0xfe, 0xff, 0, b'<', ..]);
    is_utf16 || (text.starts_with(b"<") && text.windows(4).any(|tag| tag == b"<svg" || tag == b":svg"))
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unsupported(name) => f.write_str(name),
            Self::WebP => f.write_str("WebP"),
            _ => f.write_str(&format!("{self:?}").to_uppercase()),
        }
    }
}
