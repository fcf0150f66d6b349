//! `DXRuby::Font`.

use std::cell::{Cell, RefMut};

use graphics::text::{self, FontRequest, Fonts};
use magnus::value::{Opaque, ReprValue};
use magnus::{Class, DataTypeFunctions, Module, Object, RArray, RClass, RModule, Ruby, TypedData, Value, gc};

use crate::ruby::files::{self, Path};
use crate::ruby::{Call, Error, FromArg, Global, Key, Options, Receiver, Result, Text, methods, raw, ruby};

static FONTS: Global<Fonts> = Global::new(|| Fonts::new(files::folders().fonts.clone()));

#[inline]
pub fn fonts() -> RefMut<'static, Fonts> {
    FONTS.borrow_mut()
}

#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::Font", free_immediately, mark)]
pub struct Font(Cell<Option<State>>);

#[derive(Clone, Copy)]
struct State {
    font: text::Font,
    size: i32,
    /// The name, weight, italic and auto_fitting, exactly as they were passed.
    given: [Opaque<Value>; 4],
}

impl DataTypeFunctions for Font {
    fn mark(&self, marker: &gc::Marker) {
        self.0.get().into_iter().flat_map(|state| state.given).for_each(|value| marker.mark(value));
    }
}

impl Receiver for Font {
    const DESCRIPTION: &str = "a Font";
}

impl Font {
    #[inline]
    fn state(value: Value) -> Result<State> {
        Self::of(value, "font")?.0.get().ok_or_else(|| Error::disposed("Font"))
    }
}

impl FromArg for text::Font {
    #[inline]
    fn from_arg(value: Value, _: &str) -> Result<Self> {
        Ok(Font::state(value)?.font)
    }
}

fn with_name<R>(name: Value, read: impl FnOnce(&str) -> R) -> Result<R> {
    Ok(match Option::<Text>::from_arg(name, "name")? {
        Some(name) => name.with(read),
        None => read(""),
    })
}

fn initialize(call: Call) -> Result<Value> {
    let (size, name, options) = (call.get(0, "size")?, call.get(1, "name")?, call.get::<Options>(2, "options")?);
    let given_weight = options.value(Key::Weight);
    let weight = match raw::is_truthy(given_weight) {
        false => 400,
        true if raw::same(given_weight, ruby().qtrue()) => 1000,
        true => i32::from_arg(given_weight, "weight")?,
    };
    let (italic, auto_fitting) = (options.flag(Key::Italic), options.flag(Key::AutoFitting));
    let font = with_name(name, |name| fonts().font(&FontRequest { size, name, weight, italic, auto_fitting }))??;
    let given = [name, given_weight, options.value(Key::Italic), options.value(Key::AutoFitting)].map(Into::into);
    call.receiver::<Font>()?.0.set(Some(State { font, size, given }));
    Ok(call.this)
}

fn initialize_copy(call: Call) -> Result<Value> {
    call.receiver::<Font>()?.0.set(Some(Font::state(call.args[0])?));
    Ok(call.this)
}

fn given(call: Call, index: usize) -> Result<Value> {
    Ok(ruby().get_inner(Font::state(call.this)?.given[index]))
}

fn name(call: Call) -> Result<String> {
    let font = Font::state(call.this)?.font;
    with_name(given(call, 0)?, |asked| fonts().name(&font, asked))
}

fn get_width(call: Call) -> Result<i64> {
    let font = Font::state(call.this)?.font;
    Ok(call.get::<Text>(0, "string")?.with(|text| fonts().width(&font, text)))
}

fn info(call: Call) -> Result<Value> {
    let font = Font::state(call.this)?.font;
    let first = call.get::<Text>(0, "string")?.with(|text| text.chars().next());
    let glyph = fonts()
        .info(&font, first.ok_or_else(|| Error::dxruby("Font#info needs a character, and the string is empty"))?);
    let fields = (glyph.ink.width, glyph.ink.height, glyph.advance, glyph.left, glyph.top, font.ascent, font.descent);
    Ok(Font::class(&ruby()).const_get::<_, RClass>("FontInfo")?.funcall("new", fields)?)
}

fn install(call: Call) -> Result<RArray> {
    Ok(ruby().ary_from_vec(call.get::<Path>(0, "path")?.load(|file| fonts().install(file))?))
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> std::result::Result<(), magnus::Error> {
    let class = dxruby.define_class("Font", ruby.class_object())?;
    class.define_alloc_func::<Font>();
    methods!(class.singleton_class()?, "install" 1..=1 => install);
    methods!(class,
        "initialize" 1..=3 => initialize,
        "initialize_copy" 1..=1 => initialize_copy,
        "dispose" 0..=0 => |call| call.receiver::<Font>()?.0.take().map(drop).ok_or_else(|| Error::disposed("Font")),
        "disposed?" 0..=0 => |call| Ok(call.receiver::<Font>()?.0.get().is_none()),
        "size" 0..=0 => |call| Ok(Font::state(call.this)?.size),
        "fontname" 0..=0 => |call| given(call, 0),
        "weight" 0..=0 => |call| given(call, 1),
        "italic" 0..=0 => |call| given(call, 2),
        "auto_fitting" 0..=0 => |call| given(call, 3),
        "name" 0..=0 => name,
        "get_width" 1..=1 => get_width,
        "info" 1..=1 => info,
    );
    Ok(())
}
