//! The system's own dialogs, through rfd.

use std::path::PathBuf;

use super::system::Family;
use crate::{Dialog, DialogKind, WindowHandle};

// rfd can leave a dialog open on macOS only from within a running event loop. So there, the first poll waits for it.
#[cfg(not(target_os = "macos"))]
use rfd::AsyncFileDialog as FileDialog;
#[cfg(target_os = "macos")]
use rfd::FileDialog;

#[cfg(target_os = "macos")]
async fn chosen(choice: Option<PathBuf>) -> Option<PathBuf> {
    choice
}

#[cfg(not(target_os = "macos"))]
async fn chosen(choice: impl Future<Output = Option<rfd::FileHandle>>) -> Option<PathBuf> {
    choice.await.map(PathBuf::from)
}

/// rfd's extension for any file.
const ANY: &str = "*";

/// It stays in front of `parent`.
pub fn show(title: &str, kind: DialogKind, parent: Option<WindowHandle>) -> Dialog {
    let title = without_nul(title);
    Dialog::new(async move {
        let mut dialog = FileDialog::new().set_title(title).set_directory(std::env::current_dir().unwrap_or_default());
        if let Some(parent) = &parent {
            dialog = dialog.set_parent(&**parent);
        }
        if let DialogKind::Open(filters) | DialogKind::Save(filters) = &kind {
            for (name, extensions) in by_extension(filters, Family::CURRENT) {
                dialog = dialog.add_filter(name, &extensions);
            }
        }
        match kind {
            DialogKind::Open(_) => chosen(dialog.pick_file()).await,
            DialogKind::Save(_) => chosen(dialog.save_file()).await,
            DialogKind::Folder(Some(start)) => chosen(dialog.set_directory(start).pick_folder()).await,
            DialogKind::Folder(None) => chosen(dialog.pick_folder()).await,
        }
    })
}

/// rfd panics at one.
fn without_nul(text: &str) -> String {
    text.replace('\0', "")
}

/// Filters as rfd takes them. With none, any file can be chosen.
fn by_extension(filters: &[[String; 2]], family: Family) -> Vec<(String, Vec<String>)> {
    let filters: Vec<_> = filters.iter().map(|[name, patterns]| (without_nul(name), extensions(patterns))).collect();
    // macOS knows no wildcards, and would look for files that end in ".*".
    let has_wildcard = filters.iter().flat_map(|(_, extensions)| extensions).any(|text| text.contains(['*', '?']));
    if family == Family::MacOs && has_wildcard { Vec::new() } else { filters }
}

/// A pattern that names no extension cannot be passed on, so it hides nothing.
fn extensions(patterns: &str) -> Vec<String> {
    let extension = |pattern: &str| match pattern.rsplit_once('.') {
        Some((_, extension)) if !extension.is_empty() => extension.to_owned(),
        _ => ANY.to_owned(),
    };
    let patterns = without_nul(patterns);
    let found: Vec<_> = patterns.split(';').map(str::trim).filter(|text| !text.is_empty()).map(extension).collect();
    if found.is_empty() { vec![ANY.to_owned()] } else { found }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passed_on(patterns: &[&str], family: Family) -> Vec<String> {
        let filters: Vec<_> = patterns.iter().map(|&patterns| ["name".into(), patterns.into()]).collect();
        by_extension(&filters, family).into_iter().map(|(_, extensions)| extensions.join(" ")).collect()
    }

    #[test]
    fn patterns_become_extensions() {
        for family in [Family::Windows, Family::MacOs, Family::Unix] {
            assert_eq!(passed_on(&["*.png; *.jpg;", "save??.dat\0"], family), ["png jpg", "dat"]);
        }
    }

    #[test]
    fn a_filter_for_any_file_hides_none() {
        for any in ["*.*", "*", "", "Makefile", "*."] {
            assert_eq!(passed_on(&["*.png", any], Family::Windows), ["png", "*"]);
            assert!(passed_on(&["*.png", any], Family::MacOs).is_empty());
        }
        assert!(passed_on(&["*.sv?"], Family::MacOs).is_empty());
    }
}
