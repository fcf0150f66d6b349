use super::parser::Parser;
use super::tokens::{Kind, Token};
use super::tree::{Expr, ExprKind, Scalar};
use crate::error::{Outcome, fault};

/// From the loosest to the tightest.
const PRECEDENCE: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

impl<'s> Parser<'_, 's> {
    pub(super) fn expression(&mut self) -> Outcome<Expr<'s>> {
        self.nested(|parser| {
            let mut left = parser.assignment()?;
            while parser.take(",") {
                parser.deepen()?;
                left = Expr { at: left.at, kind: ExprKind::Binary(",", Box::new([left, parser.assignment()?])) };
            }
            Ok(left)
        })
    }

    pub(super) fn assignment(&mut self) -> Outcome<Expr<'s>> {
        self.nested(|parser| {
            let (left, Token { text, at, .. }) = (parser.binary(0)?, parser.peek());
            if parser.take("?") {
                let chosen = parser.expression()?;
                parser.expect(":")?;
                return Ok(Expr { at, kind: ExprKind::Choice(Box::new([left, chosen, parser.assignment()?])) });
            }
            let Some(operator @ ("" | "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^")) = text.strip_suffix('=') else {
                return Ok(left);
            };
            parser.advance();
            Ok(Expr { at, kind: ExprKind::Assign(operator, Box::new([left, parser.assignment()?])) })
        })
    }

    /// An expression, or a list of them in braces.
    pub(super) fn initialiser(&mut self) -> Outcome<Expr<'s>> {
        let at = self.peek().at;
        if self.take("{") {
            Ok(Expr { at, kind: ExprKind::List(self.nested(|parser| parser.list("}", Self::initialiser))?) })
        } else {
            self.assignment()
        }
    }

    pub(super) fn arguments(&mut self) -> Outcome<Vec<Expr<'s>>> {
        self.expect("(")?;
        self.list(")", Self::assignment)
    }

    fn binary(&mut self, loosest: usize) -> Outcome<Expr<'s>> {
        self.nested(|parser| {
            let mut left = parser.unary()?;
            while let Some(level) = PRECEDENCE
                .iter()
                .position(|level| level.contains(&parser.peek().text))
                .filter(|&level| level >= loosest)
            {
                let Token { text, at, .. } = parser.advance();
                parser.deepen()?;
                left = Expr { at, kind: ExprKind::Binary(text, Box::new([left, parser.binary(level + 1)?])) };
            }
            Ok(left)
        })
    }

    fn unary(&mut self) -> Outcome<Expr<'s>> {
        self.nested(|parser| {
            let Token { text, at, .. } = parser.peek();
            let kind = match text {
                "-" | "+" | "!" | "~" => ExprKind::Unary(parser.advance().text, parser.unary()?.into()),
                "++" | "--" => ExprKind::Assign(&parser.advance().text[..1], Box::new([parser.unary()?, one(at)])),
                "(" if parser.is_type(1) && parser.peek_at(2).text != "(" => {
                    parser.advance();
                    let type_name = parser.type_name()?;
                    parser.expect(")")?;
                    ExprKind::Cast(type_name, parser.unary()?.into())
                }
                _ => return parser.postfix(),
            };
            Ok(Expr { at, kind })
        })
    }

    fn postfix(&mut self) -> Outcome<Expr<'s>> {
        let mut expr = self.primary()?;
        while let Token { text: text @ ("." | "[" | "++" | "--"), at, .. } = self.peek() {
            self.advance();
            self.deepen()?;
            let kind = match text {
                "." => ExprKind::Member(expr.into(), self.word("the name of a member")?),
                "[" => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    ExprKind::Index(Box::new([expr, index]))
                }
                _ => ExprKind::Postfix(&text[..1], Box::new([expr, one(at)])),
            };
            expr = Expr { at, kind };
        }
        Ok(expr)
    }

    fn primary(&mut self) -> Outcome<Expr<'s>> {
        let Token { kind, text, at } = self.peek();
        // The one type that is also the value of a state, as in `ColorArg1[0] = Texture`.
        if self.is_type(0) && text != "Texture" {
            return Ok(Expr { at, kind: ExprKind::Construct(self.type_name()?, self.arguments()?) });
        }
        if self.take("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        }
        if !matches!(kind, Kind::Float | Kind::Integer | Kind::Text | Kind::Word) {
            return self.expected("an expression");
        }
        self.advance();
        let kind = match (kind, text) {
            (Kind::Text, _) => ExprKind::Text,
            (Kind::Word, "true" | "false") => ExprKind::Number(f64::from(text == "true"), Scalar::Bool),
            (Kind::Word, _) if self.peek().text == "(" => ExprKind::Call(text, self.arguments()?),
            (Kind::Word, _) => ExprKind::Name(text),
            _ => number(kind, text).map_or_else(|| fault(at, "this number is malformed or too large"), Ok)?,
        };
        Ok(Expr { at, kind })
    }
}

fn one<'s>(at: usize) -> Expr<'s> {
    Expr { at, kind: ExprKind::Number(1.0, Scalar::Int) }
}

fn number<'s>(kind: Kind, text: &str) -> Option<ExprKind<'s>> {
    if kind == Kind::Float {
        return Some(ExprKind::Number(text.trim_end_matches(char::is_alphabetic).parse().ok()?, Scalar::Float));
    }
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    Some(ExprKind::Number(u32::from_str_radix(digits, radix).ok()?.into(), Scalar::Int))
}
