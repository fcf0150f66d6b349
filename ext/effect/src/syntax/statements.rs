use super::parser::Parser;
use super::tree::{Expr, Loop, Stmt, StmtKind};
use crate::error::{Outcome, unsupported};

impl<'s> Parser<'_, 's> {
    pub(super) fn statement(&mut self) -> Outcome<Stmt<'s>> {
        // Hints such as [unroll] change no result.
        while self.take("[") {
            self.expression()?;
            self.expect("]")?;
        }
        Ok(Stmt { at: self.peek().at, kind: self.nested(Self::statement_kind)? })
    }

    fn statement_kind(&mut self) -> Outcome<StmtKind<'s>> {
        let first = self.peek();
        match first.text {
            "{" => return Ok(StmtKind::Block(self.braced(Self::statement)?)),
            "switch" | "asm" => return unsupported(first.at, format_args!("`{}`", first.text)),
            ";" | "if" | "for" | "while" | "do" | "return" | "break" | "continue" | "discard" => drop(self.advance()),
            _ if self.starts_declaration() => return Ok(StmtKind::Declare(self.variables()?)),
            _ => {}
        }
        let simple = match first.text {
            ";" => return Ok(StmtKind::Block(Vec::new())),
            "if" => {
                let (condition, then) = (self.parenthesised()?, self.statement()?);
                let otherwise = if self.take("else") {
                    self.statement()?
                } else {
                    Stmt { at: first.at, kind: StmtKind::Block(Vec::new()) }
                };
                return Ok(StmtKind::If(condition, Box::new([then, otherwise])));
            }
            "for" => {
                self.expect("(")?;
                let (start, condition, step) =
                    (Some(self.statement()?), self.optional_until(";")?, self.optional_until(")")?);
                return Ok(StmtKind::Loop(
                    Loop { start, condition, step, body: self.statement()?, tests_last: false }.into(),
                ));
            }
            "while" => {
                let condition = Some(self.parenthesised()?);
                return Ok(StmtKind::Loop(
                    Loop { start: None, condition, step: None, body: self.statement()?, tests_last: false }.into(),
                ));
            }
            "do" => {
                let body = self.statement()?;
                self.expect("while")?;
                StmtKind::Loop(
                    Loop { start: None, condition: Some(self.parenthesised()?), step: None, body, tests_last: true }
                        .into(),
                )
            }
            "return" => return Ok(StmtKind::Return(self.optional_until(";")?)),
            "break" => StmtKind::Break,
            "continue" => StmtKind::Continue,
            "discard" => StmtKind::Discard,
            _ => StmtKind::Evaluate(self.expression()?),
        };
        self.expect(";").map(|()| simple)
    }

    fn parenthesised(&mut self) -> Outcome<Expr<'s>> {
        self.expect("(")?;
        let inner = self.expression()?;
        self.expect(")").map(|()| inner)
    }

    pub(super) fn optional_until(&mut self, close: &str) -> Outcome<Option<Expr<'s>>> {
        let expr = (self.peek().text != close).then(|| self.expression()).transpose()?;
        self.expect(close).map(|()| expr)
    }
}
