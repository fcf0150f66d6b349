/// With the line, the column and the source line, where the fault has a place.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn whole(message: String) -> Self {
        Self(message)
    }
}

/// A byte offset into the source.
pub type Position = usize;
pub type Outcome<T> = Result<T, Fault>;

pub struct Fault {
    at: Position,
    message: String,
}

pub fn fault<T>(at: Position, message: impl Into<String>) -> Outcome<T> {
    Err(Fault { at, message: message.into() })
}

pub fn unsupported<T>(at: Position, what: impl std::fmt::Display) -> Outcome<T> {
    fault(at, format!("{what} is not supported"))
}

impl Fault {
    pub fn locate(self, source: &str) -> Error {
        const SHOWN: usize = 100;
        let (before, after) = source.split_at(source.floor_char_boundary(self.at));
        let start = before.rsplit('\n').next().unwrap_or_default();
        let (line, column) = (before.matches('\n').count() + 1, start.chars().count() + 1);
        let start: String = start.chars().skip(column.saturating_sub(SHOWN)).collect();
        let rest: String = after.lines().next().unwrap_or_default().chars().take(SHOWN).collect();
        let indent: String = start.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
        Error(format!("line {line}, column {column}: {}\n{start}{rest}\n{indent}^", self.message))
    }
}
