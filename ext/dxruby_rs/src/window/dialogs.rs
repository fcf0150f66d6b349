//! File and folder dialogs.

use std::path::{Path, PathBuf};
use std::task::Poll;
use std::time::{Duration, Instant};

use magnus::encoding::EncodingCapable;
use magnus::value::ReprValue;
use magnus::{RClass, Value};
use platform::DialogKind;

use super::frame::{check_thread, wait_until};
use super::window;
use crate::ruby::raw::{self, Array};
use crate::ruby::{FromArg, Result, functions, make, ruby, without_gvl};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The path that was chosen, or nil.
fn ask(title: &str, kind: DialogKind) -> Result<Value> {
    check_thread()?;
    let mut dialog = window().desktop().show_dialog(title, kind);
    loop {
        match without_gvl(|| dialog.poll())? {
            Poll::Ready(Some(path)) => return utf8_string(&path),
            Poll::Ready(None) => return Ok(raw::nil()),
            Poll::Pending => window().desktop().pump()?,
        }
        wait_until(Instant::now() + POLL_INTERVAL)?;
    }
}

/// A name that is not UTF-8 keeps its bytes, so that the file can still be opened.
fn utf8_string(path: &Path) -> Result<Value> {
    let string = make::binary_string(path.as_os_str().as_encoded_bytes())?;
    string.enc_associate(ruby().utf8_encindex())?;
    Ok(string.as_value())
}

/// Pairs of a description and a pattern.
struct Filters(Vec<[String; 2]>);

impl FromArg for Filters {
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let filter = |pair| {
            let pair = Array::from_arg(pair, "each filter")?;
            let description = String::from_arg(pair.at(0), "a filter's description")?;
            let pattern = String::from_arg(pair.at(1), "a filter's pattern")?;
            Ok([description, pattern])
        };
        Array::from_arg(value, name)?.iter().map(filter).collect::<Result<_>>().map(Self)
    }
}

fn open_filename(filters: Filters, title: String) -> Result<Value> {
    ask(&title, DialogKind::Open(filters.0))
}

fn save_filename(filters: Filters, title: String) -> Result<Value> {
    ask(&title, DialogKind::Save(filters.0))
}

fn folder_dialog(title: Option<String>, path: Option<String>) -> Result<Value> {
    ask(&title.unwrap_or_default(), DialogKind::Folder(path.map(PathBuf::from)))
}

pub fn init(owner: RClass) -> Result<()> {
    functions!(owner,
        "open_filename"(filters, title) => open_filename,
        "save_filename"(filters, title) => save_filename,
        "folder_dialog"([title, path]) => folder_dialog,
    )
}
