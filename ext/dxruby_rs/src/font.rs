//! `DXRuby::Font`.

use std::cell::{Cell, RefMut};

use graphics::text::{self, FontRequest, Fonts};
use magnus::value::Opaque;
use magnus::{Class, DataTypeFunctions, Module, Object, RArray, RModule, RString, Ruby, TypedData, Value, gc};

use crate::advice;
use crate::ruby::files::{self, Path};
use crate::ruby::{
    Error, FromArg, Global, Held, Key, Options, Receiver, Result, Text, calls, functions, make, methods, raw, ruby,
};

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
    // These four are exactly as they were passed.
    name: Opaque<Value>,
    weight: Opaque<Value>,
    italic: Opaque<Value>,
    auto_fitting: Opaque<Value>,
}

impl DataTypeFunctions for Font {
    fn mark(&self, marker: &gc::Marker) {
        if let Some(State { name, weight, italic, auto_fitting, .. }) = self.0.get() {
            [name, weight, italic, auto_fitting].into_iter().for_each(|value| marker.mark(value));
        }
    }
}

impl Receiver for Font {
    const DESCRIPTION: &str = "a Font";
}

impl Font {
    #[inline]
    fn state(&self) -> Result<State> {
        self.0.get().ok_or_else(|| Error::disposed("Font"))
    }
}

impl FromArg for text::Font {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Ok(Font::of(value, name)?.state()?.font)
    }
}

fn with_name<R>(name: Value, read: impl FnOnce(&str) -> R) -> Result<R> {
    Ok(match Option::<Text>::from_arg(name, "name")? {
        Some(name) => name.with(read),
        None => read(""),
    })
}

fn initialize(this: Held<Font>, size: i32, name: Value, options: Options) -> Result<Value> {
    advice::check_options(&options, &advice::FONT_NEW)?;
    let given_weight = options.value(Key::Weight);
    let weight = match raw::is_truthy(given_weight) {
        false => 400,
        true if raw::same(given_weight, ruby().qtrue()) => 1000,
        true => i32::from_arg(given_weight, "weight")?,
    };
    let italic = options.flag(Key::Italic);
    let auto_fitting = options.flag(Key::AutoFitting);
    let font = with_name(name, |name| fonts().font(&FontRequest { size, name, weight, italic, auto_fitting }))??;
    advice::check_font(&font, name)?;
    this.0.set(Some(State {
        font,
        size,
        name: name.into(),
        weight: given_weight.into(),
        italic: options.value(Key::Italic).into(),
        auto_fitting: options.value(Key::AutoFitting).into(),
    }));
    Ok(this.value())
}

fn initialize_copy(this: Held<Font>, original: Held<Font>) -> Result<Value> {
    this.0.set(Some(original.state()?));
    Ok(this.value())
}

fn dispose(this: Held<Font>) -> Result<()> {
    this.0.take().map(drop).ok_or_else(|| Error::disposed("Font"))
}

/// The name of the face that was found, which may not be the one asked for.
fn name(this: Held<Font>) -> Result<RString> {
    let state = this.state()?;
    let found = with_name(ruby().get_inner(state.name), |asked| fonts().name(&state.font, asked))?;
    make::string(&found)
}

fn get_width(font: text::Font, string: Text) -> Result<i64> {
    Ok(string.with(|text| fonts().width(&font, text)))
}

fn info(font: text::Font, string: Text) -> Result<Value> {
    let first = string.with(|text| text.chars().next());
    let first = first.ok_or_else(|| Error::dxruby("Font#info needs a character, and the string is empty"))?;
    let glyph = fonts().info(&font, first);
    let fields = (glyph.ink.width, glyph.ink.height, glyph.advance, glyph.left, glyph.top, font.ascent, font.descent);
    calls::new_font_info(Font::class(&ruby()), fields)
}

fn install(path: Path) -> Result<RArray> {
    let names = path.load(|file| fonts().install(file))?;
    make::array(names.iter().map(String::as_str))
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("Font", ruby.class_object())?;
    class.define_alloc_func::<Font>();
    functions!(class.singleton_class()?, "install"(path) => install)?;
    methods!(class,
        "initialize"(size, [name, options]) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "dispose"() => dispose,
        "disposed?"() => |this: Held<Font>| Ok(this.0.get().is_none()),
        "size"() => |this: Held<Font>| Ok(this.state()?.size),
        "fontname"() => |this: Held<Font>| Ok(this.state()?.name),
        "weight"() => |this: Held<Font>| Ok(this.state()?.weight),
        "italic"() => |this: Held<Font>| Ok(this.state()?.italic),
        "auto_fitting"() => |this: Held<Font>| Ok(this.state()?.auto_fitting),
        "name"() => name,
        "get_width"(string) => get_width,
        "info"(string) => info,
    )
}
