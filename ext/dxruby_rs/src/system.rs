//! The system's clipboard, folders and devices, as the private `DXRubyRS::System`. Ruby stands between
//! these and the game, so that a replay or a test can take their place.

use std::path::Path;

use magnus::{Module, Object, RArray, RString, Ruby, Value};

use crate::ruby::{Error, Result, files, functions, make, without_gvl};
use crate::window::window;

fn clipboard() -> Result<RString> {
    let text = window().desktop().clipboard()?;
    make::string(&text)
}

fn set_clipboard(text: String) -> Result<()> {
    Ok(window().desktop().set_clipboard(&text)?)
}

fn release_clipboard() -> Result<()> {
    window().desktop().release_clipboard();
    Ok(())
}

fn data_folder() -> Result<Value> {
    let folder = platform::data_folder().ok_or_else(|| Error::dxruby("this user has no home folder to save in"))?;
    make::value::<&Path>(&folder)
}

/// The name of the device that sound goes to. The error gives the cause and the mend.
fn sound_device() -> Result<RString> {
    let name = without_gvl(|| audio::check_speaker(&files::folders().libraries))?;
    make::string(&name.map_err(Error::dxruby)?)
}

/// The names of those that are plugged in. The error says why there can be none.
fn pad_names() -> Result<RArray> {
    let names = without_gvl(|| platform::check_pads(&files::folders().libraries))?.map_err(Error::dxruby)?;
    make::array_of_made(names.iter().map(|name| make::string(name)))
}

pub fn init(ruby: &Ruby) -> Result<()> {
    functions!(ruby.define_module("DXRubyRS")?.define_module("System")?.singleton_class()?,
        "clipboard"() => clipboard,
        "clipboard="(text) => set_clipboard,
        "release_clipboard"() => release_clipboard,
        "sound_device"() => sound_device,
        "pad_names"() => pad_names,
        "data_folder"() => data_folder,
        "temporary_folder"() => || make::value::<&Path>(&std::env::temp_dir()),
    )
}
