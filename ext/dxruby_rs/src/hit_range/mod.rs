//! `DXRubyRS::HitRange`, on which `lib/dxrubyex.rb` builds `CollisionBox` and its three siblings.

mod checking;

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use collision::Figure;
use glam::IVec2;
use magnus::rb_sys::AsRawValue;
use magnus::{Class, DataTypeFunctions, Module, Object, Ruby, TypedData, Value, gc};
use memory::{Category, Charge, Place};

use crate::ruby::{Error, FromArg, Held, Receiver, Result, functions, make, methods, raw, ruby};

/// Counts moves and changes of shape, so that a check can tell when a callback has made one.
/// A range that has never been in a check, such as a new bullet's, does not count.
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
    has_been_checked: Cell<bool>,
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
            has_been_checked: Cell::new(false),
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
        CHANGES.store(CHANGES.load(Relaxed) + u64::from(self.has_been_checked.get()), Relaxed);
    }
}

fn set_owner(range: &Held<HitRange>, owner: Value) {
    range.owner.set(owner);
    if !rb_sys::SPECIAL_CONST_P(owner.as_raw()) {
        // SAFETY: both are live objects.
        unsafe { rb_sys::rb_gc_writebarrier(range.value().as_raw(), owner.as_raw()) };
    }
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

fn initialize(range: Held<HitRange>, owner: Value, numbers: &[Value]) -> Result<Value> {
    range.place(figure_from(numbers)?, IVec2::ZERO);
    set_owner(&range, owner);
    Ok(range.value())
}

fn initialize_copy(copy: Held<HitRange>, original: Held<HitRange>) -> Result<Value> {
    let deleted = original.deleted.get();
    set_owner(&copy, original.owner.get());
    copy.place(original.figure.get(), original.position.get());
    copy.deleted.set(deleted);
    Ok(copy.value())
}

fn set(range: Held<HitRange>, x: i32, y: i32) -> Result<Value> {
    range.place(range.figure.get(), IVec2::new(x, y));
    Ok(range.value())
}

fn reshape(range: Held<HitRange>, numbers: &[Value]) -> Result<Value> {
    range.place(figure_from(numbers)?, range.position.get());
    Ok(range.value())
}

fn delete(range: Held<HitRange>) -> Result<Value> {
    range.deleted.set(true);
    Ok(range.value())
}

pub fn init(ruby: &Ruby) -> Result<()> {
    let class = ruby.define_module("DXRubyRS")?.define_class("HitRange", ruby.class_object())?;
    class.define_alloc_func::<HitRange>();
    functions!(class.singleton_class()?, "check"(offence, defence) => checking::check)?;
    methods!(class,
        "initialize"(owner, *numbers) => initialize,
        "initialize_copy"(original) => initialize_copy,
        "set"(x, y) => set,
        "reshape"(*numbers) => reshape,
        "shape"() => |range: Held<HitRange>| make::array(range.figure.get().numbers()),
        "delete"() => delete,
        "getHitRange"() => |range: Held<HitRange>| make::array(range.placed().numbers()),
        "notifyObject"() => |range: Held<HitRange>| Ok(range.owner.get()),
    )
}
