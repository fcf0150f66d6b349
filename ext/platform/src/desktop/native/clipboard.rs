//! The system's clipboard, as text. It needs no window.

use std::mem::ManuallyDrop;

use crate::{Error, Result};

/// On X11 the program that copied serves the text, from a thread that lasts as long as this connection.
#[derive(Default)]
pub struct Clipboard {
    /// A forked child lacks that thread, and would wait for it even in dropping the connection.
    connection: Option<(fork::Process, ManuallyDrop<arboard::Clipboard>)>,
}

impl Clipboard {
    /// Empty if it holds something else, or its owner does not answer.
    pub fn text(&mut self) -> Result<String> {
        Ok(self.connection()?.get_text().unwrap_or_default())
    }

    pub fn set_text(&mut self, text: &str) -> Result<()> {
        self.connection()?.set_text(text).map_err(Error::Clipboard)
    }

    /// Leaves what was copied with the desktop's clipboard manager, if there is one.
    pub fn release(&mut self) {
        if let Some((_, connection)) = self.connection.take_if(|(process, _)| process.is_current()) {
            drop(ManuallyDrop::into_inner(connection));
        }
    }

    fn connection(&mut self) -> Result<&mut arboard::Clipboard> {
        let (process, connection) = match &mut self.connection {
            Some(connected) => connected,
            none => {
                let connection = arboard::Clipboard::new().map_err(Error::Clipboard)?;
                none.insert((fork::Process::current(), ManuallyDrop::new(connection)))
            }
        };
        if process.is_current() { Ok(connection) } else { Err(Error::Forked) }
    }
}
