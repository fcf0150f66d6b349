//! Choosing the SoundFont.

use std::ffi::OsString;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use memory::{Category, Counted};
use rustysynth::SoundFont;

use crate::{Error, Result};

/// The small ones first, since loading one holds up the game.
const USUAL_PLACES: [&str; 7] = [
    "/usr/share/sounds/sf2/TimGM6mb.sf2",
    "/usr/share/sounds/sf2/default-GM.sf2",
    "/usr/share/sounds/sf2/FluidR3_GM.sf2",
    "/usr/share/soundfonts/default.sf2",
    "/usr/share/soundfonts/FluidR3_GM.sf2",
    "/opt/homebrew/share/soundfonts/default.sf2",
    "C:/soundfonts/default.sf2",
];
/// The value of `DXRUBY_SOUNDFONT` that asks for the generated bank.
const BUILT_IN: &str = "builtin";

static SETTING: OnceLock<&LazyLock<Option<OsString>>> = OnceLock::new();

/// `setting` is a path or "builtin". It is looked at when the first piece of MIDI is loaded.
pub fn choose_sound_font(setting: &'static LazyLock<Option<OsString>>) {
    SETTING.get_or_init(|| setting);
}

fn load(path: &Path) -> std::result::Result<SoundFont, String> {
    let file = File::open(path).map_err(|cause| cause.to_string())?;
    let size = file.metadata().map_err(|cause| cause.to_string())?.len();
    // Its reader would abort the process.
    if !memory::has_room(size as usize) {
        return Err("there is not enough memory for it".into());
    }
    SoundFont::new(&mut BufReader::new(file)).map_err(|cause| cause.to_string())
}

pub fn shared() -> Result<Arc<SoundFont>> {
    static CHOSEN: OnceLock<Counted<Arc<SoundFont>>> = OnceLock::new();
    if let Some(font) = CHOSEN.get() {
        return Ok(Arc::clone(font));
    }
    let found = match SETTING.get().and_then(|setting| setting.as_ref()) {
        Some(name) if name == BUILT_IN => None,
        Some(name) => Some(load(name.as_ref()).map_err(|cause| Error::SoundFont(name.display().to_string(), cause))?),
        None => USUAL_PLACES.iter().find_map(|place| load(place.as_ref()).ok()),
    };
    let font = found
        .unwrap_or_else(|| SoundFont::new(&mut &super::bank::generate()[..]).expect("the generated bank is valid"));
    let bytes = size_of_val(font.get_wave_data());
    Ok(Arc::clone(CHOSEN.get_or_init(|| Counted::new(Category::Audio, bytes, font.into()))))
}
