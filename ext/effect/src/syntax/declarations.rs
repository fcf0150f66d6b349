//! Types, variables, functions and techniques.

use super::parser::Parser;
use super::tokens::{Kind, Token};
use super::tree::*;
use crate::error::{Outcome, unsupported};

const MODIFIERS: [&str; 14] = [
    "static",
    "const",
    "uniform",
    "in",
    "out",
    "inout",
    "extern",
    "shared",
    "volatile",
    "inline",
    "row_major",
    "column_major",
    "typedef",
    "centroid",
];

fn built_in_type<'s>(word: &str) -> Option<TypeName<'s>> {
    use Scalar::*;
    let side = |digit: &u8| matches!(digit, b'1'..=b'4').then(|| usize::from(digit - b'0'));
    let scalars = [("float", Float), ("half", Float), ("double", Float), ("int", Int), ("uint", Int), ("bool", Bool)];
    if let Some((sides, scalar)) = scalars.iter().find_map(|&(name, scalar)| Some((word.strip_prefix(name)?, scalar))) {
        let shape = match sides.as_bytes() {
            [] => Shape::Single,
            [length] => Shape::Vector(side(length)?),
            [rows, b'x', columns] => Shape::Matrix(side(rows)?, side(columns)?),
            _ => return None,
        };
        return Some(TypeName::Numeric(scalar, shape));
    }
    match word {
        "void" => Some(TypeName::Void),
        "vector" => Some(TypeName::Numeric(Float, Shape::Vector(4))),
        "matrix" => Some(TypeName::Numeric(Float, Shape::Matrix(4, 4))),
        "sampler" | "sampler1D" | "sampler2D" | "sampler3D" | "samplerCUBE" => Some(TypeName::Sampler),
        "texture" | "Texture" | "texture1D" | "texture2D" | "Texture2D" | "texture3D" | "textureCUBE" => {
            Some(TypeName::Texture)
        }
        "string" => Some(TypeName::Text),
        _ => None,
    }
}

impl<'s> Parser<'_, 's> {
    pub fn unit(mut self) -> Outcome<Unit<'s>> {
        let mut unit = Unit::default();
        while self.peek().kind != Kind::End {
            if self.take_keyword("technique") {
                unit.techniques.push(self.technique()?);
            } else if !self.take(";") {
                self.global(&mut unit)?;
            }
        }
        Ok(Unit { end: self.peek().at, ..unit })
    }

    pub(super) fn is_type(&self, distance: usize) -> bool {
        let word = self.peek_at(distance).text;
        self.types.contains_key(word) || built_in_type(word).is_some()
    }

    pub(super) fn starts_declaration(&self) -> bool {
        let word = self.peek().text;
        word == "struct" || MODIFIERS.contains(&word) || (self.is_type(0) && self.peek_at(1).text != "(")
    }

    pub(super) fn type_name(&mut self) -> Outcome<TypeName<'s>> {
        if self.take("struct") {
            return self.nested(Self::struct_definition);
        }
        let Token { text, at, .. } = self.peek();
        if ["pixelshader", "vertexshader", "technique10", "cbuffer"].iter().any(|word| word.eq_ignore_ascii_case(text))
        {
            return unsupported(at, format_args!("`{text}` as a declaration"));
        }
        let Some(found) = self.types.get(text).cloned().or_else(|| built_in_type(text)) else {
            return self.expected("a type");
        };
        self.advance();
        if !matches!(text, "vector" | "matrix") || !self.take("<") {
            return Ok(found);
        }
        // vector<float, 3> is another way to write float3.
        let words = self.list(">", |parser| Ok(parser.advance().text))?;
        let spelled =
            words.split_first().and_then(|(scalar, sides)| built_in_type(&format!("{scalar}{}", sides.join("x"))));
        spelled.map_or_else(|| unsupported(at, "this size of vector or matrix"), Ok)
    }

    /// A declaration of locals or fields, with its `;`.
    pub(super) fn variables(&mut self) -> Outcome<Vec<Variable<'s>>> {
        match self.declaration_start()? {
            Some(first) => self.further_variables(first),
            None => Ok(Vec::new()),
        }
    }

    fn struct_definition(&mut self) -> Outcome<TypeName<'s>> {
        let name = if self.peek().kind == Kind::Word { self.advance().text } else { "struct" };
        if let Some(known) = self.types.get(name).filter(|_| self.peek().text != "{") {
            return Ok(known.clone());
        }
        let fields = self.braced(Self::variables)?.into_iter().flatten().collect();
        let definition = TypeName::Struct(StructDefinition { name, fields }.into());
        if name != "struct" {
            self.types.insert(name, definition.clone());
        }
        Ok(definition)
    }

    fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        while MODIFIERS.contains(&self.peek().text) {
            let word = self.advance().text;
            modifiers.is_static |= word == "static";
            modifiers.is_const |= word == "const";
            modifiers.is_uniform |= word == "uniform";
            modifiers.is_in |= matches!(word, "in" | "inout");
            modifiers.is_out |= matches!(word, "out" | "inout");
        }
        modifiers
    }

    /// Up to the first name. `None`, with the `;` taken, if it declares only a type.
    fn declaration_start(&mut self) -> Outcome<Option<Variable<'s>>> {
        let is_typedef = self.peek().text == "typedef";
        let (modifiers, type_name) = (self.modifiers(), self.type_name()?);
        if is_typedef {
            let name = self.word("the name of the new type")?;
            self.types.insert(name, type_name);
            return self.expect(";").map(|()| None);
        }
        (!self.take(";")).then(|| self.named(modifiers, type_name)).transpose()
    }

    fn named(&mut self, modifiers: Modifiers, type_name: TypeName<'s>) -> Outcome<Variable<'s>> {
        let (at, name) = (self.peek().at, self.word("a name")?);
        Ok(Variable {
            at,
            modifiers,
            type_name,
            name,
            lengths: Vec::new(),
            semantic: None,
            register: None,
            value: None,
        })
    }

    /// All that can follow a variable's name.
    fn finish(&mut self, mut variable: Variable<'s>) -> Outcome<Variable<'s>> {
        self.nested(|parser| {
            while parser.take("[") {
                parser.deepen()?;
                variable.lengths.push(parser.optional_until("]")?);
            }
            Ok(())
        })?;
        while self.take(":") {
            if self.take("register") {
                self.expect("(")?;
                variable.register = self.list(")", |parser| parser.word("a register"))?.pop();
            } else {
                variable.semantic = Some(self.word("a semantic")?);
            }
        }
        self.skip_annotations()?;
        if self.take("=") {
            let at = self.peek().at;
            let is_sampler = self.take("sampler_state");
            variable.value = Some(if is_sampler {
                Expr { at, kind: ExprKind::SamplerState(self.braced(Self::state)?) }
            } else {
                self.initialiser()?
            });
        }
        Ok(variable)
    }

    fn further_variables(&mut self, first: Variable<'s>) -> Outcome<Vec<Variable<'s>>> {
        let (modifiers, type_name) = (first.modifiers, first.type_name.clone());
        let mut variables = vec![self.finish(first)?];
        while self.take(",") {
            let next = self.named(modifiers, type_name.clone())?;
            variables.push(self.finish(next)?);
        }
        self.expect(";").map(|()| variables)
    }

    fn global(&mut self, unit: &mut Unit<'s>) -> Outcome<()> {
        let Some(first) = self.declaration_start()? else { return Ok(()) };
        if !self.take("(") {
            unit.globals.extend(self.further_variables(first)?);
            return Ok(());
        }
        if (self.peek().text, self.peek_at(1).text) == ("void", ")") {
            self.advance();
        }
        let parameters = self.list(")", |parser| {
            let (modifiers, type_name) = (parser.modifiers(), parser.type_name()?);
            let parameter = parser.named(modifiers, type_name)?;
            parser.finish(parameter)
        })?;
        let head = self.finish(first)?;
        match self.peek().text {
            ";" => {}
            "{" => unit.functions.push(Function { head, parameters, body: self.statement()? }),
            _ => return self.expected("`{`"),
        }
        Ok(())
    }

    /// They are notes for tools.
    fn skip_annotations(&mut self) -> Outcome<()> {
        if self.take("<") {
            while !self.take(">") {
                if self.advance().kind == Kind::End {
                    return self.expected("`>`");
                }
            }
        }
        Ok(())
    }

    /// The effect's own words may be in any letter case.
    fn take_keyword(&mut self, keyword: &str) -> bool {
        self.peek().text.eq_ignore_ascii_case(keyword) && self.advance().kind == Kind::Word
    }

    fn optional_name(&mut self) -> Outcome<&'s str> {
        let name = if self.peek().kind == Kind::Word { self.advance().text } else { "" };
        self.skip_annotations().map(|()| name)
    }

    fn technique(&mut self) -> Outcome<Technique<'s>> {
        let name = self.optional_name()?;
        let passes = self.braced(|parser| {
            if !parser.take_keyword("pass") {
                return parser.expected("`pass`");
            }
            parser.optional_name()?;
            parser.braced(Self::state)
        })?;
        Ok(Technique { name, passes })
    }

    fn state(&mut self) -> Outcome<State<'s>> {
        let (at, name) = (self.peek().at, self.word("the name of a state")?);
        let index = if self.take("[") { self.state_index()? } else { 0 };
        self.expect("=")?;
        let value_at = self.peek().at;
        let kind = if self.take("<") {
            let name = self.word("a name")?;
            self.expect(">").map(|()| ExprKind::Name(name))?
        } else if self.take("compile") {
            ExprKind::Compile(self.word("a shader model")?, self.word("a function")?, self.arguments()?)
        } else if self.take("sampler_state") {
            ExprKind::SamplerState(self.nested(|parser| parser.braced(Self::state))?)
        } else if self.peek().text == "asm" {
            return unsupported(value_at, "`asm`");
        } else {
            self.initialiser()?.kind
        };
        self.expect(";").map(|()| State { at, name, index, value: Expr { at: value_at, kind } })
    }

    fn state_index(&mut self) -> Outcome<usize> {
        let Ok(index) = self.peek().text.parse() else { return self.expected("the number of a stage") };
        self.advance();
        self.expect("]").map(|()| index)
    }
}
