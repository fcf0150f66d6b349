//! The system's own dialogs, through rfd.

use std::path::PathBuf;

use rfd::{AsyncFileDialog, FileHandle};

use crate::{Dialog, DialogKind};

pub fn show(title: &str, kind: DialogKind) -> Dialog {
    let dialog = AsyncFileDialog::new().set_title(title).set_directory(std::env::current_dir().unwrap_or_default());
    let filtered = |filters: Vec<[String; 2]>| {
        filters.iter().fold(dialog.clone(), |dialog, [name, patterns]| dialog.add_filter(name, &extensions(patterns)))
    };
    match kind {
        DialogKind::Open(filters) => awaiting(filtered(filters).pick_file()),
        DialogKind::Save(filters) => awaiting(filtered(filters).save_file()),
        DialogKind::Folder(Some(start)) => awaiting(dialog.set_directory(start).pick_folder()),
        DialogKind::Folder(None) => awaiting(dialog.pick_folder()),
    }
}

fn awaiting(choice: impl Future<Output = Option<FileHandle>> + 'static) -> Dialog {
    Dialog::new(async { choice.await.map(PathBuf::from) })
}

fn extensions(patterns: &str) -> Vec<&str> {
    patterns
        .split(';')
        .filter_map(|pattern| pattern.trim().rsplit('.').next())
        .filter(|extension| !extension.is_empty())
        .collect()
}
