//! The parser's state, and its steps over tokens.

use foldhash::HashMap;

use super::tokens::{Kind, Token};
use super::tree::TypeName;
use crate::error::{Outcome, Position, fault};

const MAX_NESTING: usize = 500;

pub struct Parser<'t, 's> {
    tokens: &'t [Token<'s>],
    end: Position,
    depth: usize,
    /// Structs and typedefs.
    pub(super) types: HashMap<&'s str, TypeName<'s>>,
}

impl<'t, 's> Parser<'t, 's> {
    pub fn new(tokens: &'t [Token<'s>], end: Position) -> Self {
        Self { tokens, end, depth: 0, types: HashMap::default() }
    }

    pub(super) fn peek_at(&self, distance: usize) -> Token<'s> {
        self.tokens.get(distance).copied().unwrap_or(Token { kind: Kind::End, text: "", at: self.end })
    }

    pub(super) fn peek(&self) -> Token<'s> {
        self.peek_at(0)
    }

    pub(super) fn advance(&mut self) -> Token<'s> {
        let token = self.peek();
        self.tokens.split_off_first();
        token
    }

    pub(super) fn take(&mut self, text: &str) -> bool {
        self.peek().text == text && self.advance().kind != Kind::End
    }

    pub(super) fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.take(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub(super) fn word(&mut self, what: &str) -> Outcome<&'s str> {
        if self.peek().kind == Kind::Word { Ok(self.advance().text) } else { self.expected(what) }
    }

    pub(super) fn end(&self) -> Outcome<()> {
        if self.peek().kind == Kind::End { Ok(()) } else { self.expected("the end") }
    }

    pub(super) fn expected<T>(&self, what: &str) -> Outcome<T> {
        let Token { kind, text, at } = self.peek();
        let found = match text {
            _ if kind == Kind::End => "the end".into(),
            _ if text.starts_with("/*") => "a comment that is never closed".into(),
            "\u{3000}" => "a full-width space".into(),
            _ => format!("`{text:.40}`"),
        };
        fault(at, format!("expected {what}, found {found}"))
    }

    /// Items up to `close`, with commas between them and perhaps after the last.
    pub(super) fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") && self.peek().text != close {
                return self.expected(&format!("`,` or `{close}`"));
            }
        }
        Ok(items)
    }

    /// Items between `{` and `}`.
    pub(super) fn braced<T>(&mut self, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        self.expect("{")?;
        let mut items = Vec::new();
        while !self.take("}") {
            match self.peek().kind {
                Kind::End => return self.expected("`}`"),
                _ if self.take(";") => {}
                _ => items.push(item(self)?),
            }
        }
        Ok(items)
    }

    /// Whatever `parse` adds to the depth of the tree is undone when it returns.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let depth = self.depth;
        self.deepen()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    pub(super) fn deepen(&mut self) -> Outcome<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            fault(self.peek().at, format!("this is nested, or chained, more than {MAX_NESTING} deep"))
        } else {
            Ok(())
        }
    }
}
