//! File and folder dialogs. Headless, each is cancelled at once.

use std::path::PathBuf;
use std::task::Poll;
use std::time::{Duration, Instant};

use magnus::RClass;
use platform::{Desktop, Dialog, DialogKind};

use super::frame::{check_thread, sleep_until};
use super::window;
use crate::ruby::raw::Array;
use crate::ruby::{Call, FromArg, Result, methods};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

fn ask(title: &str, kind: DialogKind) -> Result<Option<PathBuf>> {
    if Desktop::is_headless() {
        return Ok(None);
    }
    check_thread()?;
    let mut dialog = Dialog::show(title, kind);
    loop {
        if let Poll::Ready(choice) = dialog.poll() {
            return Ok(choice);
        }
        window().desktop.pump()?;
        sleep_until(Instant::now() + POLL_INTERVAL)?;
    }
}

fn ask_for_file(call: Call, kind: fn(Vec<[String; 2]>) -> DialogKind) -> Result<Option<PathBuf>> {
    let filter = |pair| {
        let pair = Array::from_arg(pair, "each filter")?;
        Ok([
            String::from_arg(pair.at(0), "a filter's description")?,
            String::from_arg(pair.at(1), "a filter's pattern")?,
        ])
    };
    let filters = call.get::<Array>(0, "filters")?.iter().map(filter).collect::<Result<_>>()?;
    ask(&call.get::<String>(1, "title")?, kind(filters))
}

fn ask_for_folder(call: Call) -> Result<Option<PathBuf>> {
    ask(
        &call.get_or(0, "title", String::new())?,
        DialogKind::Folder(call.get::<Option<String>>(1, "path")?.map(PathBuf::from)),
    )
}

pub fn init(owner: RClass) {
    methods!(owner,
        "open_filename" 2..=2 => |call| ask_for_file(call, DialogKind::Open),
        "save_filename" 2..=2 => |call| ask_for_file(call, DialogKind::Save),
        "folder_dialog" 0..=2 => ask_for_folder,
    );
}
