//! `#define` and `#if`, on tokens.

use foldhash::HashMap;

use super::parser::Parser;
use super::tokens::{Kind, Token};
use super::tree::{Expr, ExprKind};
use crate::error::{Outcome, Position, fault, unsupported};

const MAX_EXPANDED_TOKENS: usize = 1 << 20;
const MAX_MACRO_DEPTH: usize = 64;

struct Macro<'s> {
    parameters: Option<Vec<&'s str>>,
    body: Vec<Token<'s>>,
}

struct Condition {
    at: Position,
    active: bool,
    /// Whether no later branch may be taken.
    settled: bool,
}

#[derive(Default)]
struct Preprocessor<'s> {
    macros: HashMap<&'s str, Macro<'s>>,
    conditions: Vec<Condition>,
    produced: std::cell::Cell<usize>,
}

pub fn expand<'s>(tokens: &[Token<'s>]) -> Outcome<Vec<Token<'s>>> {
    let (mut state, mut output, mut waiting) = (Preprocessor::default(), Vec::new(), Vec::new());
    for line in tokens.split(|token| token.kind == Kind::Newline) {
        match line {
            [hash, directive @ ..] if hash.text == "#" => {
                state.substitute(&std::mem::take(&mut waiting), &mut Vec::new(), &mut output)?;
                state.directive(directive)?;
            }
            _ if state.is_active() => waiting.extend(line),
            _ => {}
        }
    }
    state.substitute(&waiting, &mut Vec::new(), &mut output)?;
    state.conditions.last().map_or(Ok(output), |open| fault(open.at, "expected an #endif for this"))
}

impl<'s> Preprocessor<'s> {
    fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.active)
    }

    fn directive(&mut self, line: &[Token<'s>]) -> Outcome<()> {
        let [Token { text, at, .. }, rest @ ..] = line else { return Ok(()) };
        let name = || {
            rest.first()
                .filter(|name| name.kind == Kind::Word)
                .map_or_else(|| fault(*at, "expected a macro's name"), Ok)
        };
        match *text {
            "if" | "ifdef" | "ifndef" | "elif" | "else" => {
                let (at, settled) = match text.starts_with("if") {
                    true => (*at, !self.is_active()),
                    false => self.conditions.pop().map_or_else(
                        || fault(*at, "expected an #if before this"),
                        |last| Ok((last.at, last.settled)),
                    )?,
                };
                let active = !settled
                    && match *text {
                        "else" => true,
                        "if" | "elif" => self.holds(rest, at)?,
                        _ => self.macros.contains_key(name()?.text) == (*text == "ifdef"),
                    };
                self.conditions.push(Condition { at, active, settled: settled || active });
            }
            "endif" if self.conditions.pop().is_none() => return fault(*at, "expected an #if before this"),
            "endif" => {}
            _ if !self.is_active() => {}
            "define" => self.define(name()?, &rest[1..])?,
            "undef" => drop(self.macros.remove(name()?.text)),
            "pragma" | "line" => {}
            "error" => return fault(*at, "the effect stops itself with #error"),
            other => return unsupported(*at, format_args!("#{other}")),
        }
        Ok(())
    }

    fn define(&mut self, name: &Token<'s>, mut body: &[Token<'s>]) -> Outcome<()> {
        let mut parameters = None;
        if body.first().is_some_and(|open| open.text == "(" && open.at == name.at + name.text.len()) {
            let names = arguments(&mut body)?.into_iter().map(|argument| match argument {
                [word] if word.kind == Kind::Word => Ok(word.text),
                _ => fault(name.at, "expected one name for each parameter of this macro"),
            });
            parameters = Some(names.collect::<Outcome<_>>()?);
        }
        if let Some(operator) = body.iter().find(|token| matches!(token.text, "#" | "##")) {
            return unsupported(operator.at, format_args!("{} in a macro", operator.text));
        }
        self.macros.insert(name.text, Macro { parameters, body: body.to_vec() });
        Ok(())
    }

    /// `open` holds the macros being expanded, which do not expand again; `""` stands for an argument.
    fn substitute(
        &self,
        mut tokens: &[Token<'s>],
        open: &mut Vec<&'s str>,
        output: &mut Vec<Token<'s>>,
    ) -> Outcome<()> {
        while let Some(&token) = tokens.split_off_first() {
            self.charge(token.at, 1)?;
            let is_called = tokens.first().is_some_and(|next| next.text == "(");
            let usable = |found: &&Macro| !open.contains(&token.text) && (found.parameters.is_none() || is_called);
            let Some(Macro { parameters, body }) = self.macros.get(token.text).filter(usable) else {
                output.push(token);
                continue;
            };
            if open.len() >= MAX_MACRO_DEPTH {
                return fault(token.at, format!("macros are nested more than {MAX_MACRO_DEPTH} deep"));
            }
            let (names, given) = match parameters {
                Some(names) => (&names[..], arguments(&mut tokens)?),
                None => (&[][..], Vec::new()),
            };
            if given.len() != names.len() {
                return fault(
                    token.at,
                    format!("expected {} arguments for this macro, found {}", names.len(), given.len()),
                );
            }
            let mut replaced = Vec::new();
            open.push("");
            for part in body {
                self.charge(token.at, 1 + names.len())?;
                match names.iter().position(|name| *name == part.text) {
                    Some(index) => self.substitute(given[index], open, &mut replaced)?,
                    None => replaced.push(Token { at: token.at, ..*part }),
                }
            }
            open.pop();
            open.push(token.text);
            self.substitute(&replaced, open, output)?;
            open.pop();
        }
        Ok(())
    }

    fn charge(&self, at: Position, tokens: usize) -> Outcome<()> {
        let before = self.produced.replace(self.produced.get() + tokens);
        if crate::headroom::is_short(before..before + tokens, before) {
            return fault(at, "not enough memory to expand the macros");
        }
        if self.produced.get() > MAX_EXPANDED_TOKENS {
            fault(at, format!("macros expand to more than {MAX_EXPANDED_TOKENS} tokens"))
        } else {
            Ok(())
        }
    }

    fn holds(&self, mut line: &[Token<'s>], at: Position) -> Outcome<bool> {
        let (mut resolved, mut expanded) = (Vec::new(), Vec::new());
        while let Some(&token) = line.split_off_first() {
            let (name, rest) = match line {
                [open, name, close, rest @ ..] if token.text == "defined" && (open.text, close.text) == ("(", ")") => {
                    (name, rest)
                }
                [name, rest @ ..] if token.text == "defined" => (name, rest),
                _ => {
                    resolved.push(token);
                    continue;
                }
            };
            resolved.push(Token {
                kind: Kind::Integer,
                text: if self.macros.contains_key(name.text) { "1" } else { "0" },
                ..token
            });
            line = rest;
        }
        self.substitute(&resolved, &mut Vec::new(), &mut expanded)?;
        let mut parser = Parser::new(&expanded, at);
        let condition = parser.expression()?;
        parser.end()?;
        Ok(whole_number(&condition)? != 0)
    }
}

/// Takes `(a, b)` off the front of `tokens`.
fn arguments<'t, 's>(tokens: &mut &'t [Token<'s>]) -> Outcome<Vec<&'t [Token<'s>]>> {
    let (all, mut found, mut start, mut depth) = (*tokens, Vec::new(), 1, 0);
    for (index, token) in all.iter().enumerate() {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        if (depth == 1 && token.text == ",") || (depth == 0 && index > 1) {
            found.push(&all[start..index]);
            start = index + 1;
        }
        if depth == 0 {
            *tokens = &all[index + 1..];
            return Ok(found);
        }
    }
    fault(all[0].at, "expected a `)` to match this")
}

/// An undefined name is 0, as in C.
fn whole_number(expr: &Expr) -> Outcome<i64> {
    Ok(match &expr.kind {
        ExprKind::Number(number, _) => *number as i64,
        ExprKind::Name(_) => 0,
        ExprKind::Unary("!", operand) => (whole_number(operand)? == 0).into(),
        ExprKind::Unary("-", operand) => whole_number(operand)?.wrapping_neg(),
        ExprKind::Unary("~", operand) => !whole_number(operand)?,
        ExprKind::Unary(_, operand) => whole_number(operand)?,
        ExprKind::Choice(parts) => whole_number(&parts[if whole_number(&parts[0])? != 0 { 1 } else { 2 }])?,
        ExprKind::Binary(operator, sides) => {
            let (a, b) = (whole_number(&sides[0])?, whole_number(&sides[1])?);
            match *operator {
                "+" => a.wrapping_add(b),
                "-" => a.wrapping_sub(b),
                "*" => a.wrapping_mul(b),
                "/" => a.checked_div(b).unwrap_or(0),
                "%" => a.checked_rem(b).unwrap_or(0),
                "&" => a & b,
                "|" => a | b,
                "^" => a ^ b,
                "<<" => a.wrapping_shl(b as u32),
                ">>" => a.wrapping_shr(b as u32),
                "&&" => (a != 0 && b != 0).into(),
                "||" => (a != 0 || b != 0).into(),
                "<" => (a < b).into(),
                "<=" => (a <= b).into(),
                ">" => (a > b).into(),
                ">=" => (a >= b).into(),
                "==" => (a == b).into(),
                "!=" => (a != b).into(),
                _ => b,
            }
        }
        _ => return fault(expr.at, "expected a constant whole number"),
    })
}
