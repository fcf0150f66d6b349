//! `DXRuby::Shader::Core`: a compiled effect, and the values that it was last drawn with.

use std::cell::RefMut;

use effect::Effect;
use magnus::r_hash::ForEach;
use magnus::value::ReprValue;
use magnus::{Class, DataTypeFunctions, RClass, RHash, Symbol, TypedData, Value, gc};
use memory::{Category, Counted};

use crate::accounting::count_new;
use crate::advice;
use crate::ruby::{Error, FromArg, GvlCell, Held, Receiver, Result, Text, calls, make, methods, raw};

const MAX_PARAMETERS: i64 = 1 << 14;
const COPIES_OF_A_NAME: usize = 4;
/// A generous guess at the tokens and the tree.
const WORKING_BYTES_PER_SOURCE_BYTE: usize = 128;

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::Shader::Core", free_immediately, size, mark)]
pub struct Core(GvlCell<Option<Compiled>>);

#[derive(Clone)]
pub struct Compiled {
    pub effect: std::sync::Arc<Counted<Effect>>,
    /// The Hash that was passed in.
    param: Value,
    pub declared: std::sync::Arc<[Declared]>,
    pub values: Vec<f32>,
    /// An Image, a RenderTarget or nil for each texture variable.
    pub textures: Vec<Value>,
    pub technique: usize,
}

/// One entry of `param`.
pub struct Declared {
    pub name: String,
    pub reader: rb_sys::ID,
    pub writer: rb_sys::ID,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// With its place among the values, which is empty if the HLSL has no such name.
    Numbers {
        whole: bool,
        start: usize,
        length: usize,
    },
    Texture(Option<usize>),
    Technique,
    Unknown,
}

impl DataTypeFunctions for Core {
    fn size(&self) -> usize {
        size_of::<Self>() + self.0.measure(|compiled| compiled.as_ref().map_or(0, |it| it.effect.counted_bytes()))
    }

    fn mark(&self, marker: &gc::Marker) {
        if let Some(compiled) = self.0.for_marking(marker) {
            compiled.textures.iter().chain([&compiled.param]).for_each(|&value| marker.mark(value));
        }
    }
}

impl Receiver for Core {
    const DESCRIPTION: &str = "a Shader::Core";
}

impl Core {
    #[inline]
    pub fn compiled(&self) -> Result<RefMut<'_, Compiled>> {
        RefMut::filter_map(self.0.borrow_mut(), Option::as_mut).map_err(|_| Error::disposed("Shader::Core"))
    }
}

/// The text of a Symbol or a String.
pub fn name_of(value: Value, what: &str) -> Result<Text> {
    match Symbol::from_value(value) {
        Some(symbol) => Text::from_arg(calls::symbol_name(symbol)?.as_value(), what),
        None => Text::from_arg(value, what),
    }
}

/// The program's Hash, or a copy if that is frozen, with the entry for `technique` added.
fn with_technique(params: Option<RHash>) -> Result<RHash> {
    let params = params.map_or_else(make::empty_hash, Ok)?;
    let params = if params.is_frozen() { calls::dup(params)? } else { params };
    let technique = make::symbol("technique")?;
    params.aset(technique, technique)?;
    Ok(params)
}

/// Each parameter's name, and that of its type.
fn names_and_types(params: RHash) -> Result<Vec<(String, String)>> {
    graphics::Error::unless_within("the number of parameters", params.len() as i64, 0, MAX_PARAMETERS)?;
    let mut bytes = 0;
    let mut copy = |text: Text| {
        bytes += text.with(str::len);
        graphics::Error::unless_room("the parameters' names", COPIES_OF_A_NAME * bytes)?;
        Ok::<_, Error>(text.with(str::to_owned))
    };
    let mut entries = Vec::new();
    params.foreach(|name: Value, kind: Value| {
        let name = copy(name_of(name, "a parameter's name")?)?;
        let kind = Symbol::from_value(kind).map(|_| name_of(kind, "a parameter's type")).transpose()?;
        entries.push((name, kind.map(&mut copy).transpose()?.unwrap_or_default()));
        Ok(ForEach::Continue)
    })?;
    Ok(entries)
}

fn declare(effect: &Effect, name: String, kind: &str) -> Result<Declared> {
    let parameter = effect.parameters.iter().find(|parameter| parameter.name == name);
    let range = parameter.map_or(0..0, |parameter| parameter.range.clone());
    let kind = match kind {
        "float" | "int" => Kind::Numbers { whole: kind == "int", start: range.start, length: range.len() },
        "texture" => Kind::Texture(effect.textures.iter().position(|known| *known == name)),
        "technique" => Kind::Technique,
        _ => Kind::Unknown,
    };
    Ok(Declared { reader: make::id(&name)?, writer: make::id(&format!("{name}="))?, name, kind })
}

fn initialize(core: Held<Core>, source: Text, params: Option<RHash>) -> Result<Value> {
    let bytes = compile(&core, &source, with_technique(params)?)?;
    advice::check_parameters(&core, &source)?;
    count_new(core.value(), bytes)
}

/// Gives the size of the effect.
fn compile(core: &Core, source: &Text, params: RHash) -> Result<usize> {
    let entries = names_and_types(params)?;
    let length = source.with(str::len).min(effect::MAX_SOURCE_BYTES);
    graphics::Error::unless_room("compiling the shader", length * WORKING_BYTES_PER_SOURCE_BYTE)?;
    let names: Vec<String> = entries.iter().map(|(name, _)| name.clone()).collect();
    let effect = source
        .with(|source| effect::compile(source, &names))
        .map_err(|cause| Error::dxruby(format_args!("cannot compile the shader: {cause}")))?;
    let declared = entries.into_iter().map(|(name, kind)| declare(&effect, name, &kind)).collect::<Result<_>>()?;
    let bytes = effect.bytes();
    core.0.replace(Some(Compiled {
        param: params.as_value(),
        declared,
        values: effect.initial_values.clone(),
        textures: vec![raw::nil(); effect.textures.len()],
        technique: 0,
        effect: Counted::new(Category::Shaders, bytes, effect).into(),
    }));
    Ok(bytes)
}

fn initialize_copy(core: Held<Core>, original: Held<Core>) -> Result<Value> {
    let copy = original.compiled()?.clone();
    core.0.replace(Some(copy));
    Ok(core.value())
}

fn dispose(core: Held<Core>) -> Result<Value> {
    core.0.take().ok_or_else(|| Error::disposed("Shader::Core"))?;
    Ok(core.value())
}

pub fn init(class: RClass) -> Result<()> {
    class.define_alloc_func::<Core>();
    methods!(class,
        "initialize"(source, [params]) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "param"() => |core: Held<Core>| Ok(core.compiled()?.param),
        "dispose"() => dispose,
        "disposed?"() => |core: Held<Core>| Ok(core.0.borrow().is_none()),
    )
}
