//! `DXRuby::RenderTarget`: its attributes and life cycle.

mod bulk;
mod drawing;
mod pending;
mod regeneration;
mod screen;
mod text;
mod tile_map;
mod updating;

use std::cell::{Cell, Ref, RefMut};

use graphics::draw::{Filter, Filters};
use graphics::{Color, Size, Source};
use magnus::value::Opaque;
use magnus::{Class, DataTypeFunctions, Module, RArray, RClass, RModule, Ruby, TypedData, Value, gc};

use crate::accounting::admit;
use crate::constants::{TEXF_LINEAR, TEXF_POINT};
use crate::engine::{graphics, surviving_loss};
use crate::ruby::{Call, Error, FromArg, GvlCell, Receiver, Result, make, methods, ruby};
pub use drawing::{Picture, Placement};
use pending::Pending;
pub use regeneration::regenerate_all;

/// Not write-barrier protected, so that `draw` needs no barrier.
#[derive(Default, TypedData)]
#[magnus(class = "DXRuby::RenderTarget", free_immediately, size, mark)]
pub struct RenderTarget {
    /// `None` once disposed, and before `initialize`.
    source: GvlCell<Option<Source>>,
    pending: GvlCell<Pending>,
    settings: Cell<Settings>,
    /// Whether it has been updated or cleared since it got its size.
    has_picture: Cell<bool>,
    regenerate_proc: Cell<Option<Opaque<Value>>>,
}

#[derive(Clone, Copy)]
struct Settings {
    origin: [i32; 2],
    bgcolor: Color,
    /// The min and mag filter, as given, to be read back.
    filters: [i32; 2],
}

impl Default for Settings {
    fn default() -> Self {
        Self { origin: [0, 0], bgcolor: Color::CLEAR, filters: [TEXF_LINEAR; 2] }
    }
}

impl Settings {
    fn filters(self) -> Filters {
        let [min, mag] = self.filters.map(|filter| if filter > TEXF_POINT { Filter::Linear } else { Filter::Point });
        Filters { min, mag }
    }
}

impl DataTypeFunctions for RenderTarget {
    fn mark(&self, marker: &gc::Marker) {
        self.pending.for_marking(marker).mark(marker);
        self.regenerate_proc.get().into_iter().for_each(|callable| marker.mark(callable));
    }

    fn size(&self) -> usize {
        let pixels = self.source.measure(|source| source.as_ref().map_or(0, |source| source.size().area()));
        size_of::<Self>() + pixels * size_of::<Color>() + self.pending.measure(|pending| pending.queue.bytes())
    }
}

impl Receiver for RenderTarget {
    const DESCRIPTION: &str = "a RenderTarget";
}

impl RenderTarget {
    /// The target that a method was called on. `Window`, which shares these methods, stands for the screen.
    #[inline(always)]
    fn called(call: Call<'_>) -> &Self {
        call.receiver_if_any().unwrap_or_else(|| Self::screen())
    }

    #[inline(always)]
    pub fn source(&self) -> Result<Ref<'_, Source>> {
        Ref::filter_map(self.source.borrow(), Option::as_ref).map_err(|_| Error::disposed("RenderTarget"))
    }

    #[inline(always)]
    fn size(&self) -> Result<Size> {
        Ok(self.source()?.size())
    }

    /// The way to the queue for anything that a disposed target must refuse.
    #[inline(always)]
    pub fn pending(&self) -> Result<RefMut<'_, Pending>> {
        self.source()?;
        Ok(self.pending.borrow_mut())
    }

    fn settings(&self) -> Result<Settings> {
        self.source().map(|_| self.settings.get())
    }

    fn start_afresh(&self) {
        self.pending.borrow_mut().clear();
        self.has_picture.set(false);
    }
}

fn size_argument(call: Call) -> Result<Size> {
    let [width, height] = call.pair::<i32>(0, ["width", "height"])?;
    Ok(Size::checked(width, height)?)
}

fn initialize(call: Call) -> Result<Value> {
    let (target, size, bgcolor) =
        (RenderTarget::called(call), size_argument(call)?, call.get_or(2, "bgcolor", Color::CLEAR)?);
    target.source.replace(Some(graphics().create_target(size, bgcolor)));
    target.settings.set(Settings { bgcolor, ..Settings::default() });
    target.start_afresh();
    admit(call.this, 0)
}

fn initialize_copy(call: Call) -> Result<Value> {
    let (copy, original) = (RenderTarget::called(call), RenderTarget::of(call.args[0], "the original")?);
    let source = surviving_loss(|| Ok(graphics().copy_target(&*original.source()?)))?;
    let pending = original.pending.borrow().clone();
    copy.source.replace(Some(source));
    copy.pending.replace(pending);
    copy.settings.set(original.settings.get());
    copy.has_picture.set(original.has_picture.get());
    regeneration::assign(call.this, original.regenerate_proc.get().map(|callable| ruby().get_inner(callable)))?;
    admit(call.this, 0)
}

fn resize(call: Call) -> Result<Value> {
    let (target, size) = (RenderTarget::called(call), size_argument(call)?);
    let bgcolor = target.settings()?.bgcolor;
    if let Some(source) = target.source.borrow_mut().as_mut() {
        graphics().resize_target(source, size, bgcolor);
    }
    target.start_afresh();
    admit(call.this, 0)
}

fn dispose(call: Call) -> Result<()> {
    let target = RenderTarget::called(call);
    target.source.take().ok_or_else(|| Error::disposed("RenderTarget"))?;
    target.pending.take();
    target.regenerate_proc.take();
    graphics().release_dropped();
    Ok(())
}

fn setting<T>(call: Call, read: impl FnOnce(Settings) -> T) -> Result<T> {
    RenderTarget::called(call).settings().map(read)
}

fn assign<T: FromArg>(call: Call, name: &str, field: impl FnOnce(&mut Settings) -> &mut T) -> Result<Value> {
    let (target, value) = (RenderTarget::called(call), call.get(0, name)?);
    let mut settings = target.settings()?;
    *field(&mut settings) = value;
    target.settings.set(settings);
    Ok(call.args[0])
}

fn assign_filter(call: Call, index: usize) -> Result<Value> {
    magnus::Integer::from_value(call.args[0])
        .ok_or_else(|| Error::wrong_type("a filter", "a TEXF_ constant", call.args[0]))?;
    assign(call, "a filter", |settings| &mut settings.filters[index])
}

fn bgcolor(call: Call) -> Result<RArray> {
    make::array(setting(call, |settings| settings.bgcolor.argb())?)
}

fn on_queue(call: Call, change: impl FnOnce(&mut Pending)) -> Result<Value> {
    change(&mut *RenderTarget::called(call).pending()?);
    Ok(call.this)
}

/// What `RenderTarget` and `Window` have in common.
pub fn define_drawing(owner: RClass) -> Result<()> {
    drawing::init(owner)?;
    methods!(owner,
        "ox" 0..=0 => |call| setting(call, |settings| settings.origin[0]),
        "oy" 0..=0 => |call| setting(call, |settings| settings.origin[1]),
        "ox=" 1..=1 => |call| assign(call, "ox", |settings| &mut settings.origin[0]),
        "oy=" 1..=1 => |call| assign(call, "oy", |settings| &mut settings.origin[1]),
        "min_filter" 0..=0 => |call| setting(call, |settings| settings.filters[0]),
        "mag_filter" 0..=0 => |call| setting(call, |settings| settings.filters[1]),
        "min_filter=" 1..=1 => |call| assign_filter(call, 0),
        "mag_filter=" 1..=1 => |call| assign_filter(call, 1),
    )
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> Result<()> {
    let class = dxruby.define_class("RenderTarget", ruby.class_object())?;
    class.define_alloc_func::<RenderTarget>();
    methods!(class,
        "initialize" 2..=3 => initialize,
        "initialize_copy" 1..=1 => initialize_copy,
        "resize" 2..=2 => resize,
        "dispose" 0..=0 => dispose,
        "disposed?" 0..=0 => |call| Ok(RenderTarget::called(call).source.borrow().is_none()),
        "width" 0..=0 => |call| Ok(RenderTarget::called(call).size()?.width),
        "height" 0..=0 => |call| Ok(RenderTarget::called(call).size()?.height),
        "bgcolor" 0..=0 => bgcolor,
        "bgcolor=" 1..=1 => |call| assign(call, "bgcolor", |settings| &mut settings.bgcolor),
        "decide" 0..=0 => |call| on_queue(call, Pending::decide),
        "discard" 0..=0 => |call| on_queue(call, Pending::discard),
    )?;
    screen::init()?;
    define_drawing(class)?;
    updating::init(class)?;
    regeneration::init(class)?;
    Ok(())
}
