use logos::Logos;

use crate::error::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\r\f\u{feff}\x1a]+")]
#[logos(skip r"\\\r?\n")]
#[logos(skip r"//[^\n]*")]
pub enum Kind {
    #[token("\n")]
    Newline,
    #[token("/*", block_comment)]
    Comment,
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[fFhHlL]?")]
    #[regex("[0-9]+([eE][+-]?[0-9]+[fFhH]?|[fFhH])")]
    Float,
    #[regex("(0[xX][0-9a-fA-F]+|[0-9]+)[uUlL]?")]
    Integer,
    #[regex(r#""([^"\\\n]|\\.)*""#)]
    Text,
    #[regex(r"\+\+|--|&&|\|\||<<|>>|##|[-+*/%<>=!&|^]=?|[~?:;,.(){}\[\]#]")]
    Mark,
    /// An error only if it survives the preprocessor.
    Stray,
    End,
}

fn block_comment(lexer: &mut logos::Lexer<Kind>) -> bool {
    let length = lexer.remainder().find("*/");
    lexer.bump(length.map_or(lexer.remainder().len(), |length| length + 2));
    length.is_some()
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub at: Position,
}

pub fn split(source: &str) -> Vec<Token<'_>> {
    let token = |(kind, span): (Result<Kind, ()>, std::ops::Range<usize>)| Token {
        kind: kind.unwrap_or(Kind::Stray),
        text: source.get(span.clone()).unwrap_or("?"),
        at: span.start,
    };
    Kind::lexer(source).spanned().map(token).filter(|token| token.kind != Kind::Comment).collect()
}
