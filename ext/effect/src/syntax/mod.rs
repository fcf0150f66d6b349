//! Source text to a syntax tree.

mod declarations;
mod expressions;
mod parser;
mod preprocessor;
mod statements;
mod tokens;
pub mod tree;

use crate::error::Outcome;

pub fn parse(source: &str) -> Outcome<tree::Unit<'_>> {
    parser::Parser::new(&preprocessor::expand(&tokens::split(source))?, source.len()).unit()
}
