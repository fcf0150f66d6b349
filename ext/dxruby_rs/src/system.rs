//! The system's clipboard and folders, as the private `DXRubyRS::System`. Ruby stands between
//! these and the game, so that a replay or a test can take their place.

use std::path::Path;

use magnus::{Module, Object, RString, Ruby, Value};

use crate::ruby::{Error, Result, functions, make};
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

pub fn init(ruby: &Ruby) -> Result<()> {
    functions!(ruby.define_module("DXRubyRS")?.define_module("System")?.singleton_class()?,
        "clipboard"() => clipboard,
        "clipboard="(text) => set_clipboard,
        "release_clipboard"() => release_clipboard,
        "data_folder"() => data_folder,
        "temporary_folder"() => || make::value::<&Path>(&std::env::temp_dir()),
    )
}
