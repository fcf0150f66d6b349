pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not a WAV, MIDI, Ogg Vorbis, MP3 or FLAC file")]
    UnknownFormat,
    #[error("the file is cut short")]
    Truncated,
    #[error("the file is damaged or of a kind that cannot be played ({0})")]
    Damaged(String),
    #[error("it holds {0}, which cannot be played")]
    Unsupported(String),
    #[error("there is not enough memory for the sound")]
    OutOfMemory(#[from] std::collections::TryReserveError),
    #[error("cannot start the thread that decodes sound: {0}")]
    Thread(std::io::Error),
    #[error("DXRUBY_SOUNDFONT names {0}, which cannot be used: {1}")]
    SoundFont(String, String),
    #[error("cannot write the mix to {0}: {1}")]
    Mix(String, hound::Error),
}

impl Error {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}
