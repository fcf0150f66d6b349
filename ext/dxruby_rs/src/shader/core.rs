//! `DXRuby::Shader::Core`: a compiled effect, and the values that it was last drawn with.

use std::cell::RefMut;

use effect::Effect;
use magnus::r_hash::ForEach;
use magnus::value::ReprValue;
use magnus::{Class, DataTypeFunctions, RClass, RHash, Symbol, TypedData, Value, gc};
use memory::{Category, Counted};

use crate::accounting::admit;
use crate::ruby::{Call, Error, FromArg, GvlCell, Receiver, Result, methods, raw, ruby};

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::Shader::Core", free_immediately, size, mark)]
pub struct Core(GvlCell<Option<Compiled>>);

#[derive(Clone)]
pub struct Compiled {
    pub effect: std::sync::Arc<Counted<Effect>>,
    /// The Hash that was passed in.
    param: Value,
    pub declared: Vec<Declared>,
    pub values: Vec<f32>,
    /// An Image, a RenderTarget or nil for each texture variable.
    pub textures: Vec<Value>,
    pub technique: usize,
}

/// One entry of `param`.
#[derive(Clone)]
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
        size_of::<Self>() + self.0.borrow().as_ref().map_or(0, |compiled| compiled.effect.counted_bytes())
    }

    fn mark(&self, marker: &gc::Marker) {
        for compiled in self.0.borrow().iter() {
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
fn name_of(value: Value, what: &str) -> Result<String> {
    String::from_arg(if Symbol::from_value(value).is_some() { value.funcall("name", ())? } else { value }, what)
}

fn initialize(call: Call) -> Result<Value> {
    let source: String = call.get(0, "the HLSL source")?;
    let param = match call.get::<Option<Value>>(1, "params")? {
        Some(given) => RHash::from_value(given).ok_or_else(|| Error::wrong_type("params", "a Hash", given))?,
        None => ruby().hash_new(),
    };
    let param: RHash = if param.is_frozen() { param.funcall("dup", ())? } else { param };
    param.aset(ruby().sym_new("technique"), ruby().sym_new("technique"))?;
    let mut entries = Vec::new();
    param.foreach(|name: Value, kind: Value| {
        let kind = Symbol::from_value(kind).map(|kind| kind.to_string()).unwrap_or_default();
        entries.push((name_of(name, "a parameter's name").map_err(|Error(error)| error)?, kind));
        Ok(ForEach::Continue)
    })?;
    let names: Vec<String> = entries.iter().map(|entry| entry.0.clone()).collect();
    let effect = effect::compile(&source, &names)
        .map_err(|cause| Error::dxruby(format_args!("cannot compile the shader: {cause}")))?;
    let declare = |(name, kind): (String, String)| {
        let range = effect
            .parameters
            .iter()
            .find(|parameter| parameter.name == name)
            .map_or(0..0, |parameter| parameter.range.clone());
        let kind = match kind.as_str() {
            "float" | "int" => Kind::Numbers { whole: kind == "int", start: range.start, length: range.len() },
            "texture" => Kind::Texture(effect.textures.iter().position(|known| *known == name)),
            "technique" => Kind::Technique,
            _ => Kind::Unknown,
        };
        let [reader, writer] =
            [name.clone(), format!("{name}=")].map(|name| magnus::rb_sys::AsRawId::as_raw(ruby().intern(&name)));
        Declared { name, reader, writer, kind }
    };
    let (declared, values, textures) = (
        entries.into_iter().map(declare).collect(),
        effect.initial_values.clone(),
        vec![raw::nil(); effect.textures.len()],
    );
    let bytes = effect.bytes();
    call.receiver::<Core>()?.0.replace(Some(Compiled {
        effect: Counted::new(Category::Shaders, bytes, effect).into(),
        param: param.as_value(),
        declared,
        values,
        textures,
        technique: 0,
    }));
    admit(call.this, bytes)
}

fn initialize_copy(call: Call) -> Result<Value> {
    let copy = Core::of(call.args[0], "the original")?.compiled()?.clone();
    call.receiver::<Core>()?.0.replace(Some(copy));
    Ok(call.this)
}

pub fn init(class: RClass) {
    class.define_alloc_func::<Core>();
    methods!(class,
        "initialize" 1..=2 => initialize,
        "initialize_copy" 1..=1 => initialize_copy,
        "param" 0..=0 => |call| Ok(call.receiver::<Core>()?.compiled()?.param),
        "dispose" 0..=0 => |call| call.receiver::<Core>()?.0.take().map(|_| call.this).ok_or_else(|| Error::disposed("Shader::Core")),
        "disposed?" 0..=0 => |call| Ok(call.receiver::<Core>()?.0.borrow().is_none()),
    );
}
