//! `DXRubyRS::HitRange`, on which `lib/dxrubyex.rb` builds `CollisionBox` and its three siblings.

mod checking;

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use collision::Figure;
use glam::IVec2;
use magnus::rb_sys::AsRawValue;
use magnus::{Class, DataTypeFunctions, Module, Object, RArray, Ruby, TypedData, Value, gc};
use memory::{Category, Charge, Place};

use crate::ruby::{Call, Error, FromArg, Receiver, Result, make, methods, raw, ruby};

/// Counts the times that any range has moved or changed shape, so that a check can tell when a callback has.
static CHANGES: AtomicU64 = AtomicU64::new(0);

/// Write-barrier protected, as `Sprite` is. Only `set_owner` stores a value.
#[derive(TypedData)]
#[magnus(class = "DXRubyRS::HitRange", free_immediately, size, mark, wb_protected)]
pub struct HitRange {
    /// What is told of a hit, or nil.
    owner: Cell<Value>,
    /// Relative to `position`.
    figure: Cell<Figure>,
    position: Cell<IVec2>,
    deleted: Cell<bool>,
    _charge: Charge,
}

// SAFETY: as for `GvlCell`.
unsafe impl Send for HitRange {}

impl Default for HitRange {
    fn default() -> Self {
        Self {
            owner: Cell::new(raw::nil()),
            figure: Cell::new(Figure::Point(IVec2::ZERO)),
            position: Cell::new(IVec2::ZERO),
            deleted: Cell::new(false),
            _charge: Charge::new(Category::Scene, Place::Cpu, size_of::<Self>()),
        }
    }
}

impl DataTypeFunctions for HitRange {
    fn mark(&self, marker: &gc::Marker) {
        marker.mark(self.owner.get());
    }
}

impl Receiver for HitRange {
    const DESCRIPTION: &str = "a CollisionBox, CollisionCircle, CollisionTriangle or CollisionPoint";
}

impl HitRange {
    #[inline]
    fn placed(&self) -> Figure {
        self.figure.get().moved_by(self.position.get())
    }

    /// This also undoes `delete`, as in the original.
    #[inline]
    fn place(&self, figure: Figure, position: IVec2) {
        self.figure.set(figure);
        self.position.set(position);
        self.deleted.set(false);
        CHANGES.store(CHANGES.load(Relaxed) + 1, Relaxed);
    }
}

fn set_owner(call: Call, owner: Value) -> Result<()> {
    call.receiver::<HitRange>()?.owner.set(owner);
    if !rb_sys::SPECIAL_CONST_P(owner.as_raw()) {
        // SAFETY: both are live objects.
        unsafe { rb_sys::rb_gc_writebarrier(call.this.as_raw(), owner.as_raw()) };
    }
    Ok(())
}

/// The count of the numbers tells the kind, as in the result of `getHitRange`.
fn figure_from(values: &[Value]) -> Result<Figure> {
    let mut numbers = [0; 6];
    for (number, &value) in numbers.iter_mut().zip(values) {
        *number = i32::from_arg(value, "each number of a range")?;
    }
    let figure = numbers.get(..values.len()).and_then(Figure::from_numbers);
    figure.ok_or_else(|| Error::new(ruby().exception_arg_error(), "a range has 2, 3, 4 or 6 numbers"))
}

fn initialize(call: Call) -> Result<Value> {
    let figure = figure_from(&call.args[1..])?;
    set_owner(call, call.args[0])?;
    call.receiver::<HitRange>()?.place(figure, IVec2::ZERO);
    Ok(call.this)
}

fn initialize_copy(call: Call) -> Result<Value> {
    let original = HitRange::of(call.args[0], "the original")?;
    let copy = call.receiver::<HitRange>()?;
    set_owner(call, original.owner.get())?;
    copy.place(original.figure.get(), original.position.get());
    copy.deleted.set(original.deleted.get());
    Ok(call.this)
}

fn set(call: Call) -> Result<Value> {
    let position = IVec2::from(call.pair::<i32>(0, ["x", "y"])?);
    let range = call.receiver::<HitRange>()?;
    range.place(range.figure.get(), position);
    Ok(call.this)
}

fn reshape(call: Call) -> Result<Value> {
    let figure = figure_from(call.args)?;
    let range = call.receiver::<HitRange>()?;
    range.place(figure, range.position.get());
    Ok(call.this)
}

fn delete(call: Call) -> Result<Value> {
    call.receiver::<HitRange>()?.deleted.set(true);
    Ok(call.this)
}

fn numbers_of(figure: Figure) -> Result<RArray> {
    make::array(figure.numbers())
}

pub fn init(ruby: &Ruby) -> Result<()> {
    let class = ruby.define_module("DXRubyRS")?.define_class("HitRange", ruby.class_object())?;
    class.define_alloc_func::<HitRange>();
    methods!(class.singleton_class()?, "check" 2..=2 => checking::check)?;
    methods!(class,
        "initialize" 3..=7 => initialize,
        "initialize_copy" 1..=1 => initialize_copy,
        "set" 2..=2 => set,
        "reshape" 2..=6 => reshape,
        "shape" 0..=0 => |call| numbers_of(call.receiver::<HitRange>()?.figure.get()),
        "delete" 0..=0 => delete,
        "getHitRange" 0..=0 => |call| numbers_of(call.receiver::<HitRange>()?.placed()),
        "notifyObject" 0..=0 => |call| Ok(call.receiver::<HitRange>()?.owner.get()),
    )
}
