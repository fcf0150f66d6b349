//! The constants of `DXRuby` whose values the extension acts on. Those that only Ruby reads are in `constants.rb`.

use magnus::{Module, RModule};
use platform::input::codes::{CURSOR_CODES, KEY_CODES, MOUSE_CODES, PAD_CODES};

use crate::ruby::Result;

platform::named_constants! {
    OPTION_CODES: i32;
    FORMAT_BMP = 0, FORMAT_JPEG = 1, FORMAT_JPG = FORMAT_JPEG, FORMAT_PNG = 3, FORMAT_DDS = 4,
    TEXF_POINT = 1, TEXF_LINEAR = 2, TEXF_GAUSSIANQUAD = 7,
    WAVE_RECT = 0, WAVE_SIN = 1, WAVE_SAW = 2, WAVE_TRI = 3,
}

pub fn init(dxruby: RModule) -> Result<()> {
    for &(name, code) in OPTION_CODES.iter().chain(CURSOR_CODES) {
        dxruby.const_set(name, code)?;
    }
    for &(name, code) in KEY_CODES.iter().chain(PAD_CODES).chain(MOUSE_CODES) {
        dxruby.const_set(name, code)?;
    }
    Ok(())
}
