//! What a library answers with. It has an allocator of its own, so it cannot hand over a `String`.

const MAX_BYTES: usize = 500;

/// A `Result<String, String>` that owns no memory. A long text is cut short.
#[repr(C)]
pub struct Answer {
    is_ok: bool,
    length: usize,
    bytes: [u8; MAX_BYTES],
}

impl Answer {
    /// Runs `work`, and takes a panic for a failure, since none may leave the library.
    pub fn of(work: impl FnOnce() -> Result<String, String> + std::panic::UnwindSafe) -> Self {
        let outcome = std::panic::catch_unwind(work).unwrap_or_else(|_| Err("its library panicked".into()));
        let (Ok(text) | Err(text)) = &outcome;
        let length = text.floor_char_boundary(MAX_BYTES);
        let mut bytes = [0; MAX_BYTES];
        bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        Self { is_ok: outcome.is_ok(), length, bytes }
    }

    pub fn into_result(self) -> Result<String, String> {
        let text = String::from_utf8_lossy(&self.bytes[..self.length]).into_owned();
        if self.is_ok { Ok(text) } else { Err(text) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_outcome_and_cuts_between_characters() {
        assert_eq!(Answer::of(|| Ok("スピーカー".into())).into_result(), Ok("スピーカー".into()));
        assert_eq!(Answer::of(|| Err("音".repeat(999))).into_result(), Err("音".repeat(MAX_BYTES / 3)));
        assert!(Answer::of(|| panic!("a driver's fault")).into_result().is_err());
    }
}
