//! Pads come from a library of their own, because on Linux it links udev, which a server may lack.

use std::path::Path;

use libloading::Library;

use crate::input::{PADS, Pad};

pub struct PadReader(Option<Library>);

impl PadReader {
    /// If the library cannot be loaded there are no pads.
    pub fn load(folder: &Path) -> Self {
        // SAFETY: it is this gem's own library, and loading it runs nothing.
        Self(unsafe { Library::new(folder.join(libloading::library_filename("dxruby_rs_pads"))) }.ok())
    }

    pub fn read(&mut self) -> [Pad; PADS] {
        let mut pads = Default::default();
        let Some(library) = &self.0 else { return pads };
        // SAFETY: `ext/pads` exports this function with this signature.
        if let Ok(read) = unsafe { library.get::<extern "C" fn(&mut [Pad; PADS])>(b"dxruby_rs_read_pads\0") } {
            read(&mut pads);
        }
        pads
    }
}
