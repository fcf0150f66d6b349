use std::path::PathBuf;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use rfd::{AsyncFileDialog, FileHandle};

pub enum DialogKind {
    /// Each filter is a description and Windows-style patterns, such as `*.png;*.jpg`.
    Open(Vec<[String; 2]>),
    Save(Vec<[String; 2]>),
    /// Where to start.
    Folder(Option<PathBuf>),
}

/// The system's own dialog. It is polled, so that the window and Ruby stay responsive while it is up.
pub struct Dialog(Pin<Box<dyn Future<Output = Option<FileHandle>>>>);

impl Dialog {
    pub fn show(title: &str, kind: DialogKind) -> Self {
        let dialog = AsyncFileDialog::new().set_title(title).set_directory(std::env::current_dir().unwrap_or_default());
        let filtered = |filters: Vec<[String; 2]>| {
            filters
                .iter()
                .fold(dialog.clone(), |dialog, [name, patterns]| dialog.add_filter(name, &extensions(patterns)))
        };
        Self(match kind {
            DialogKind::Open(filters) => Box::pin(filtered(filters).pick_file()),
            DialogKind::Save(filters) => Box::pin(filtered(filters).save_file()),
            DialogKind::Folder(Some(start)) => Box::pin(dialog.set_directory(start).pick_folder()),
            DialogKind::Folder(None) => Box::pin(dialog.pick_folder()),
        })
    }

    /// Ready with `None` if the user cancelled.
    pub fn poll(&mut self) -> Poll<Option<PathBuf>> {
        self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())).map(|choice| choice.map(PathBuf::from))
    }
}

fn extensions(patterns: &str) -> Vec<&str> {
    patterns
        .split(';')
        .filter_map(|pattern| pattern.trim().rsplit('.').next())
        .filter(|extension| !extension.is_empty())
        .collect()
}
