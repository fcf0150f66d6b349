//! Text in an SVG is drawn with the faces that `Font.new` finds.

use std::sync::Arc;

use fork::Lock;
use graphics::text::{FontFile, FontFinder};
use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver, FontStyle};

/// A `fork` waits for this lock, since a child could not finish a scan of the system's fonts that it found begun.
pub struct Fonts(Lock<FontFinder>);

impl Fonts {
    pub fn new(finder: FontFinder) -> Self {
        Self(Lock::new(finder))
    }
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let names = font.families().iter().map(|family| match family {
            FontFamily::Named(name) => name.as_str(),
            FontFamily::Monospace => "MS Gothic",
            _ => "",
        });
        let face = self.0.lock().first_of(names, font.weight(), font.style() != FontStyle::Normal)?;
        Some(FontKey(face.into()))
    }

    fn select_fallback(&self, character: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        self.0.lock().fallback(character).map(|face| FontKey(face.into()))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        struct Bytes(Arc<FontFile>);
        impl AsRef<[u8]> for Bytes {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }
        let (file, index) = self.0.lock().file(key.0.try_into().ok()?);
        Some(FontData::new(Bytes(file), index))
    }
}
