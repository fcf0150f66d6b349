//! `DXRuby::Font`.

use std::cell::Cell;

use graphics::Work;
use graphics::text::{self, Flow, FontRequest, Passage};
use magnus::value::{Opaque, ReprValue};
use magnus::{Class, DataTypeFunctions, Module, Object, RArray, RHash, RModule, RString, Ruby, TypedData, Value, gc};

use crate::advice;
use crate::ruby::files::Path;
use crate::ruby::{
    Error, FromArg, Held, Key, Options, Receiver, Result, Text, background, calls, functions, make, methods, raw, ruby,
};
use crate::typesetting::{fonts, paragraph_from, typeset};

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

#[inline(always)]
fn request_from(size: i32, options: &Options) -> Result<FontRequest> {
    let given_weight = options.value(Key::Weight);
    let weight = match raw::is_truthy(given_weight) {
        false => 400,
        true if raw::same(given_weight, ruby().qtrue()) => 700,
        true => i32::from_arg(given_weight, "weight")?,
    };
    Ok(FontRequest { size, weight, italic: options.flag(Key::Italic), auto_fitting: options.flag(Key::AutoFitting) })
}

impl State {
    #[inline(always)]
    fn new(font: text::Font, size: i32, name: Value, options: &Options) -> Self {
        Self {
            font,
            size,
            name: name.into(),
            weight: options.value(Key::Weight).into(),
            italic: options.value(Key::Italic).into(),
            auto_fitting: options.value(Key::AutoFitting).into(),
        }
    }
}

fn initialize(this: Held<Font>, size: i32, name: Value, options: Options) -> Result<Value> {
    advice::check_options(&options, &advice::FONT_NEW)?;
    let request = request_from(size, &options)?;
    let asked = Option::<Text>::from_arg(name, "name")?;
    let font = typeset(asked.as_ref(), move |typesetter, name| typesetter.font(name, &request))?;
    advice::check_font(&font, name)?;
    this.0.set(Some(State::new(font, size, name, &options)));
    Ok(this.value())
}

/// Gives the bytes of a font file to `take_in`, while other threads run.
fn with_file<R: Send + 'static>(
    path: Path,
    take_in: impl FnOnce(Vec<u8>) -> graphics::Result<R> + Send + 'static,
) -> Result<R> {
    let file = path.read()?;
    let work = Work::SMALL + Work(file.len() as u64) * 2;
    background::run(work, |_| take_in(file))?.or_else(|cause| path.refuse(cause))
}

/// What `Font.load` calls in place of `initialize`.
fn initialize_from_file(this: Held<Font>, path: Path, size: i32, keywords: Option<RHash>) -> Result<Value> {
    let mut given = Options::new();
    let options = given.read_only(keywords, &[Key::Weight, Key::Italic, Key::AutoFitting])?;
    let request = request_from(size, options)?;
    let font = with_file(path, move |file| fonts().load(file, &request))?;
    this.0.set(Some(State::new(font, size, make::string(&font.name(""))?.as_value(), options)));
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
    let asked = Option::<String>::from_arg(ruby().get_inner(state.name), "name")?;
    make::string(&state.font.name(&asked.unwrap_or_default()))
}

fn get_width(font: text::Font, string: Text) -> Result<i64> {
    let passage = Passage { font, flow: Flow::Line };
    Ok(typeset(Some(&string), move |typesetter, text| typesetter.measure(text, &passage))?[0])
}

fn measure(font: text::Font, string: Text, keywords: Option<RHash>) -> Result<(i64, i64)> {
    let mut given = Options::new();
    let paragraph = paragraph_from(given.read_only(keywords, &[Key::Width, Key::LineHeight, Key::Align])?)?;
    let passage = Passage { font, flow: Flow::Paragraph(paragraph) };
    Ok(typeset(Some(&string), move |typesetter, text| typesetter.measure(text, &passage))?.into())
}

fn info(font: text::Font, string: Text) -> Result<Value> {
    let first = string.with(|text| text.chars().next());
    let first = first.ok_or_else(|| Error::dxruby("Font#info needs a character, and the string is empty"))?;
    let glyph = typeset(None, move |typesetter, _| typesetter.info(&font, first))?;
    let fields = (glyph.ink.width, glyph.ink.height, glyph.advance, glyph.left, glyph.top, font.ascent, font.descent);
    calls::new_font_info(Font::class(&ruby()), fields)
}

fn install(path: Path) -> Result<RArray> {
    let names = with_file(path, |file| fonts().install(file))?;
    make::array(names.iter().map(String::as_str))
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("Font", ruby.class_object())?;
    class.define_alloc_func::<Font>();
    functions!(class.singleton_class()?, "install"(path) => install)?;
    methods!(class,
        "initialize"(size, [name, options]) => initialize,
        "initialize_from_file"(path, size, [keywords]) => initialize_from_file,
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
        "measure"(string, [keywords]) => measure,
        "info"(string) => info,
    )
}
