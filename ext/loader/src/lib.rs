//! Sound output and pads each have a library of their own, which is loaded on first use. On Linux they link ALSA and
//! udev, so a server may be unable to load them, and an install from source may have left them out.

mod answer;

use std::error::Error;
use std::path::Path;

pub use answer::Answer;

/// One of the two, with what it needs.
pub struct Library {
    name: &'static str,
    purpose: &'static str,
    linux_dependency: &'static str,
    debian_package: &'static str,
    debian_headers: &'static str,
}

pub const SPEAKER: Library = Library {
    name: "dxruby_rs_speaker",
    purpose: "sound",
    linux_dependency: "ALSA",
    debian_package: "libasound2",
    debian_headers: "libasound2-dev",
};

pub const PADS: Library = Library {
    name: "dxruby_rs_pads",
    purpose: "game pads",
    linux_dependency: "udev",
    debian_package: "libudev1",
    debian_headers: "libudev-dev",
};

impl Library {
    /// The error gives the cause and the mend. The library stays loaded, for the threads that it starts.
    ///
    /// # Safety
    ///
    /// `F` must be the type of the function that the library exports as `symbol`.
    pub unsafe fn function<F: Copy>(&self, folder: &Path, symbol: &str) -> Result<F, String> {
        let path = folder.join(libloading::library_filename(self.name));
        if !path.exists() {
            return Err(self.left_out());
        }
        // SAFETY: it is this gem's own library, and loading it runs nothing.
        let library = unsafe { libloading::Library::new(path) }.map_err(|error| self.refused(&error))?;
        // SAFETY: the caller vouches for the type.
        let function = unsafe { Box::leak(Box::new(library)).get::<F>(symbol.as_bytes()) };
        function.map(|function| *function).map_err(|error| self.refused(&error))
    }

    fn left_out(&self) -> String {
        let Self { purpose, linux_dependency, debian_headers, .. } = self;
        let cause = format!("the gem was installed without its library for {purpose}");
        if !cfg!(target_os = "linux") {
            return format!("{cause}; install the gem again");
        }
        format!(
            "{cause}; install {linux_dependency}'s headers (on Debian: pkg-config {debian_headers}), and then the gem again"
        )
    }

    fn refused(&self, error: &libloading::Error) -> String {
        let Self { purpose, linux_dependency, debian_package, .. } = self;
        // On Windows, only the source says what went wrong.
        let reason = error.source().unwrap_or(error);
        let cause = format!("the library for {purpose} cannot be loaded ({reason})");
        if !cfg!(target_os = "linux") {
            return format!("{cause}; install the gem again, or update the system");
        }
        format!("{cause}; install {linux_dependency} (on Debian: {debian_package}), or the gem again")
    }
}
