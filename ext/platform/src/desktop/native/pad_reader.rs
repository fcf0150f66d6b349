//! Pads come from a library of their own, because on Linux it links udev, which a server may lack.

use std::path::Path;

use loader::Answer;

use crate::input::{PADS, Pad};

pub struct PadReader {
    read: Option<extern "C" fn(&mut [Pad; PADS])>,
    warning: Option<String>,
}

impl PadReader {
    /// If the library cannot be loaded there are no pads, and one warning.
    pub fn load(folder: &Path) -> Self {
        // SAFETY: `ext/pads` exports this function with the signature of `read`.
        match unsafe { loader::PADS.function(folder, "dxruby_rs_read_pads") } {
            Ok(read) => Self { read: Some(read), warning: None },
            Err(fault) => Self { read: None, warning: Some(format!("dxruby_rs: pads are off, since {fault}")) },
        }
    }

    pub fn read(&self) -> [Pad; PADS] {
        let mut pads = Default::default();
        self.read.inspect(|read| read(&mut pads));
        pads
    }

    pub fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }
}

/// The names of the pads that are plugged in. The error says why there can be none. It waits a moment for them.
pub fn check_pads(folder: &Path) -> Result<Vec<String>, String> {
    // SAFETY: `ext/pads` exports this function with this signature.
    let name_pads: extern "C" fn() -> Answer = unsafe { loader::PADS.function(folder, "dxruby_rs_name_pads")? };
    let names = name_pads().into_result().map_err(|cause| format!("the system's pads cannot be read ({cause})"))?;
    Ok(names.lines().map(String::from).collect())
}
