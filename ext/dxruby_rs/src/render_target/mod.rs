//! `DXRuby::RenderTarget`: its attributes and life cycle.
//!
//! The files here only convert arguments. What a draw means is decided by `graphics::canvas`.

mod arguments;
mod blocks;
mod brushes;
mod bulk;
mod drawing;
mod paragraph;
mod regeneration;
mod scopes;
pub mod screen;
mod shapes;
mod text;
mod tile_map;
mod updating;

use std::cell::{Cell, RefMut};

use graphics::canvas::Canvas;
use graphics::{Color, Size, Target};
use magnus::{Class, DataTypeFunctions, Module, RClass, RModule, Ruby, TypedData, Value, gc};

use crate::accounting::{self, count_new};
use crate::constants::TEXF_LINEAR;
use crate::ruby::{Error, FilterNumber, GvlCell, Held, Receiver, Result, methods};
use crate::{advice, engine};
pub use arguments::{Appearance, ImageOrTarget};
use arguments::{Destination, Surface};
use regeneration::Regeneration;
pub use regeneration::repaint_after_loss;

/// A queue that is about to grow by less is held to the memory limit only once it has.
const SMALLEST_FORESEEN_GROWTH: usize = 64 << 10;

/// Not write-barrier protected, so that `draw` needs no barrier.
#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::RenderTarget", free_immediately, size, mark)]
pub struct RenderTarget {
    /// `None` once disposed, and before `initialize`.
    target: GvlCell<Option<Target<Value>>>,
    /// What a draw of it needs to know. It is apart from `target`, which is borrowed while it is drawn on itself.
    identity: Cell<Option<(graphics::SourceKey, Size)>>,
    /// The `blocks::version` for which the canvas has its scopes.
    scopes_version: Cell<u64>,
    attributes: Cell<Attributes>,
    regeneration: GvlCell<Regeneration>,
}

/// Those that the canvas does not keep.
#[derive(Clone, Copy)]
struct Attributes {
    /// As they were given, to be read back.
    min_filter: i32,
    mag_filter: i32,
    auto_clear: bool,
}

impl Default for Attributes {
    fn default() -> Self {
        Self { min_filter: TEXF_LINEAR, mag_filter: TEXF_LINEAR, auto_clear: true }
    }
}

impl DataTypeFunctions for RenderTarget {
    /// Marking also pins them, so compaction leaves the canvas's copies valid.
    fn mark(&self, marker: &gc::Marker) {
        let waiting = self.target.for_marking(marker).iter().flat_map(|target| target.canvas.host_values());
        waiting.chain(self.regeneration.for_marking(marker).values()).for_each(|value| marker.mark(value));
    }

    fn size(&self) -> usize {
        let bytes_of =
            |target: &Target<Value>| target.canvas.size().area() * size_of::<Color>() + target.canvas.bytes();
        size_of::<Self>() + self.target.measure(|target| target.as_ref().map_or(0, bytes_of))
    }
}

impl Receiver for RenderTarget {
    const DESCRIPTION: &str = "a RenderTarget";
}

impl RenderTarget {
    #[inline(always)]
    fn target(&self) -> Result<RefMut<'_, Target<Value>>> {
        RefMut::filter_map(self.target.borrow_mut(), Option::as_mut).map_err(|_| Error::disposed("RenderTarget"))
    }

    #[inline(always)]
    pub fn canvas(&self) -> Result<RefMut<'_, Canvas<Value>>> {
        let mut canvas = RefMut::map(self.target()?, |target| &mut target.canvas);
        let version = blocks::version();
        if self.scopes_version.replace(version) != version {
            blocks::apply(self, &mut canvas);
        }
        Ok(canvas)
    }

    /// Comes before every draw but the quickest, which takes no memory. It may run Ruby code.
    #[inline(always)]
    pub fn prepare_to_draw(&self) -> Result<()> {
        if blocks::is_any_running() {
            blocks::catch_up()?;
        }
        if advice::awaits_first_draw() && self.is_screen() {
            advice::note_first_draw()?;
        }
        if memory::lists_have_grown() || memory::limit().is_some() { self.account_for_draws() } else { Ok(()) }
    }

    #[cold]
    fn account_for_draws(&self) -> Result<()> {
        let has_grown = memory::lists_have_grown();
        if has_grown {
            accounting::report_growth()?;
        }
        let coming = self.canvas()?.next_growth();
        // Draws that take no more memory go on past the limit, so that a program can show the error.
        if has_grown || coming >= SMALLEST_FORESEEN_GROWTH { accounting::make_room(coming) } else { Ok(()) }
    }

    #[inline(always)]
    fn identity(&self) -> Result<(graphics::SourceKey, Size)> {
        self.identity.get().ok_or_else(|| Error::disposed("RenderTarget"))
    }

    #[inline(always)]
    pub fn size(&self) -> Result<Size> {
        Ok(self.identity()?.1)
    }

    /// Every change of the target, or of its size, comes through here.
    fn change<R>(&self, change: impl FnOnce(&mut Option<Target<Value>>) -> R) -> R {
        let mut target = self.target.borrow_mut();
        let outcome = change(&mut target);
        target.iter_mut().for_each(|target| target.canvas.leave_all());
        self.scopes_version.set(blocks::NO_BLOCKS);
        self.identity.set(target.as_ref().map(|target| (target.key(), target.canvas.size())));
        outcome
    }

    fn attributes(&self) -> Result<Attributes> {
        self.identity().map(|_| self.attributes.get())
    }

    fn set_attributes(&self, attributes: Attributes) -> Result<()> {
        let filters = &mut self.canvas()?.settings.filters;
        filters.min = FilterNumber(attributes.min_filter).into();
        filters.mag = FilterNumber(attributes.mag_filter).into();
        self.attributes.set(attributes);
        Ok(())
    }
}

fn initialize(this: Held<RenderTarget>, width: i32, height: i32, bgcolor: Option<Color>) -> Result<Value> {
    let target = Target::new(Size::checked(width, height)?, bgcolor.unwrap_or(Color::CLEAR));
    this.change(|own| *own = Some(target));
    this.attributes.take();
    count_new(this.value(), 0)
}

fn initialize_copy(this: Held<RenderTarget>, original: Held<RenderTarget>) -> Result<Value> {
    original.catch_up()?;
    let waiting_bytes = original.canvas()?.bytes();
    accounting::make_room(waiting_bytes)?;
    let copy = original.target()?.try_clone()?;
    this.change(|own| *own = Some(copy));
    this.attributes.set(original.attributes.get());
    regeneration::assign(&this, original.regenerate_proc())?;
    count_new(this.value(), 0)
}

fn resize(this: Held<RenderTarget>, width: i32, height: i32) -> Result<Value> {
    let size = Size::checked(width, height)?;
    this.canvas()?.clear();
    this.change(|target| target.as_mut().map(|target| target.resize(size)));
    count_new(this.value(), 0)
}

fn dispose(this: Held<RenderTarget>) -> Result<()> {
    this.change(Option::take).ok_or_else(|| Error::disposed("RenderTarget"))?;
    this.regeneration.take();
    engine::release_dropped();
    Ok(())
}

fn bgcolor(this: Held<RenderTarget>) -> Result<(u8, u8, u8, u8)> {
    Ok(this.canvas()?.settings.background.argb().into())
}

fn set_bgcolor(this: Held<RenderTarget>, bgcolor: Color) -> Result<()> {
    this.canvas()?.settings.background = bgcolor;
    Ok(())
}

fn set_auto_clear(this: Surface, auto_clear: bool) -> Result<()> {
    this.set_attributes(Attributes { auto_clear, ..this.attributes()? })
}

fn set_min_filter(this: Surface, FilterNumber(min_filter): FilterNumber) -> Result<()> {
    this.set_attributes(Attributes { min_filter, ..this.attributes()? })
}

fn set_mag_filter(this: Surface, FilterNumber(mag_filter): FilterNumber) -> Result<()> {
    this.set_attributes(Attributes { mag_filter, ..this.attributes()? })
}

fn set_origin(this: Surface, axis: usize, position: i32) -> Result<()> {
    let mut canvas = this.canvas()?;
    let mut origin = canvas.origin();
    origin[axis] = position;
    canvas.set_origin(origin);
    Ok(())
}

fn on_canvas(this: Held<RenderTarget>, change: fn(&mut Canvas<Value>)) -> Result<Value> {
    change(&mut *this.canvas()?);
    Ok(this.value())
}

/// What `RenderTarget` and `Window` have in common.
pub fn define_drawing(owner: RClass) -> Result<()> {
    drawing::init(owner)?;
    scopes::init(owner)?;
    shapes::init(owner)?;
    methods!(owner,
        "ox"() => |this: Surface| Ok(this.canvas()?.origin()[0]),
        "oy"() => |this: Surface| Ok(this.canvas()?.origin()[1]),
        "ox="(ox) => |this, ox| set_origin(this, 0, ox),
        "oy="(oy) => |this, oy| set_origin(this, 1, oy),
        "min_filter"() => |this: Surface| Ok(this.attributes()?.min_filter),
        "mag_filter"() => |this: Surface| Ok(this.attributes()?.mag_filter),
        "min_filter="(min_filter) => set_min_filter,
        "mag_filter="(mag_filter) => set_mag_filter,
        "auto_clear"() => |this: Surface| Ok(this.attributes()?.auto_clear),
        "auto_clear?"() => |this: Surface| Ok(this.attributes()?.auto_clear),
        "auto_clear="(auto_clear) => set_auto_clear,
    )
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("RenderTarget", ruby.class_object())?;
    class.define_alloc_func::<RenderTarget>();
    methods!(class,
        "initialize"(width, height, [bgcolor]) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "resize"(width, height) => resize,
        "dispose"() => dispose,
        "disposed?"() => |this: Held<RenderTarget>| Ok(this.identity.get().is_none()),
        "width"() => |this: Held<RenderTarget>| Ok(this.size()?.width),
        "height"() => |this: Held<RenderTarget>| Ok(this.size()?.height),
        "bgcolor"() => bgcolor,
        "bgcolor="(bgcolor) => set_bgcolor,
        "decide"() => |this| on_canvas(this, Canvas::decide),
        "discard"() => |this| on_canvas(this, Canvas::discard),
    )?;
    blocks::init()?;
    screen::init()?;
    define_drawing(class)?;
    updating::init(class)?;
    regeneration::init(class)
}
