use crate::Size;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("width and height must be from 1 to {limit}, not {width} x {height}")]
    Size { width: i64, height: i64, limit: u32 },
    #[error("the rectangle {0:?} is not inside the {1} image")]
    OutsideImage([i64; 4], Size),
    #[error("{what} must be from {least} to {most}, not {got}")]
    Limit { what: &'static str, least: i64, most: i64, got: i64 },
    #[error("not enough memory for {0} pixels{note}", note = memory::LimitNote)]
    OutOfMemory(Size),
    #[error("not enough memory for {0}{note}", note = memory::LimitNote)]
    NoRoom(&'static str),
    #[error("an Image or RenderTarget was disposed while a draw of it was waiting")]
    Disposed,
    #[error("{0}")]
    Codec(String),
    #[error("{0}")]
    Font(String),
    #[error("{0}")]
    PathData(String),
    #[error(
        "no GPU adapter could be opened ({0}); install a graphics driver, or unset DXRUBY_RENDERER to draw on the CPU"
    )]
    NoAdapter(String),
    #[error(
        "a shader's loops did not end within {} turns for one pixel or vertex, or within the graphics driver's limit",
        effect::MAX_LOOP_TURNS
    )]
    LoopOverrun,
    #[error("the GPU refused the work: {0}")]
    Gpu(String),
    /// Nothing is lost with it: the same call, made again, uses a new device or the CPU.
    #[error("the graphics device was lost")]
    DeviceLost,
    /// The work's `Cancel` was requested.
    #[error("the work was interrupted")]
    Interrupted,
    /// Text work needs a greater `Effort` than it was given.
    #[error("the work needs more time")]
    OverBudget,
}

impl From<memory::NoRoom> for Error {
    #[cold]
    fn from(_: memory::NoRoom) -> Self {
        Self::NoRoom("the waiting draws")
    }
}

impl Error {
    /// Passes `got` through if it is in `least..=most`.
    pub fn unless_within(what: &'static str, got: i64, least: i64, most: i64) -> Result<i64> {
        if (least..=most).contains(&got) { Ok(got) } else { Err(Self::Limit { what, least, most, got }) }
    }

    pub fn unless_room(what: &'static str, bytes: usize) -> Result<()> {
        if memory::has_room(bytes) { Ok(()) } else { Err(Self::NoRoom(what)) }
    }

    pub fn codec(cause: impl ToString) -> Self {
        Self::Codec(cause.to_string())
    }
}
