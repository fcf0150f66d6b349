pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot open a window, since no display was found ({0}); set DXRUBY_HEADLESS=1 to run without one")]
    NoDisplay(String),
    #[error("the connection to the display has been lost")]
    DisplayLost,
    #[error("cannot use the window: {0}")]
    Window(String),
    #[error("cannot use the clipboard ({0}); with no display, set DXRUBY_HEADLESS=1")]
    Clipboard(arboard::Error),
    #[error("on this system, only {0} can use the window")]
    WrongThread(&'static str),
    #[error(
        "a forked process cannot use its parent's display; open the window after forking, or set DXRUBY_HEADLESS=1"
    )]
    Forked,
}

impl Error {
    pub(crate) fn window(cause: impl ToString) -> Self {
        Self::Window(cause.to_string())
    }
}
