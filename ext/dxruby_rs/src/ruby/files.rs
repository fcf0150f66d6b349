//! Files are found and written by `DXRubyRS::Files`, the same way for every class.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::OnceLock;

use graphics::Work;
use magnus::value::ReprValue;
use magnus::{RString, Value};

use super::{Error, FromArg, Result, background, bytes, calls, without_gvl};
use crate::accounting;

const MAX_FILE_BYTES: u64 = 2 << 30;
/// Of a disk that reads 500 MB a second.
const WORK_PER_BYTE: u64 = 14;

/// A String, or anything with `to_path`.
#[derive(Clone, Copy)]
pub struct Path(RString);

impl FromArg for Path {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        RString::from_arg(calls::to_path(value)?, name).map(Self)
    }
}

impl Path {
    pub fn name(self) -> Result<String> {
        String::from_arg(self.0.as_value(), "path")
    }

    /// Other Ruby threads run meanwhile.
    pub fn read(self) -> Result<Vec<u8>> {
        let found = calls::locate_file(self.0)?;
        let length = without_gvl(|| length_of(&found))?.or_else(|cause| self.refuse(cause))?;
        accounting::make_room(length as usize)?;
        let read = background::run(Work(length) * WORK_PER_BYTE, move |_| std::fs::read(found))?;
        read.or_else(|cause| match cause.kind() {
            std::io::ErrorKind::OutOfMemory => self.refuse("not enough memory for the file"),
            _ => self.refuse(cause),
        })
    }

    /// An error that names the file.
    pub fn refuse<T>(self, cause: impl Display) -> Result<T> {
        Err(Error::dxruby(format_args!("cannot load {}: {cause}", self.name()?)))
    }

    pub fn save(self, contents: &[u8]) -> Result<()> {
        calls::write_file(self.0, bytes::to_string(contents)?)
    }
}

fn length_of(path: &std::path::Path) -> std::io::Result<u64> {
    match path.metadata()? {
        // Opening a pipe could wait for ever, and a device may have no end.
        facts if !facts.is_file() && !facts.is_dir() => Err(std::io::Error::other("it is not an ordinary file")),
        facts if facts.len() > MAX_FILE_BYTES => Err(std::io::Error::other("it is larger than 2 GiB")),
        facts => Ok(facts.len()),
    }
}

/// `read` must not call Ruby, which could change or free the string.
pub fn with_bytes<R>(string: RString, read: impl FnOnce(&[u8]) -> R) -> R {
    // SAFETY: the slice does not outlive `read`, during which no Ruby code runs.
    read(unsafe { string.as_slice() })
}

/// Where the gem keeps what it loads later.
pub struct Folders {
    pub fonts: PathBuf,
    pub libraries: PathBuf,
}

static FOLDERS: OnceLock<Folders> = OnceLock::new();

pub fn folders() -> &'static Folders {
    FOLDERS.get().expect("set on loading")
}

pub fn init() -> Result<()> {
    let (fonts, libraries) = calls::own_folders()?;
    FOLDERS.get_or_init(|| Folders { fonts, libraries });
    Ok(())
}
