//! Freeing an Image before the GC would: now, or at the end of the frame.

use magnus::value::Lazy;
use magnus::{RArray, RClass, Value};

use super::Image;
use crate::engine;
use crate::ruby::raw::Array;
use crate::ruby::{Error, Held, Receiver, Result, calls, make, methods, ruby};

/// Empty, or with one set of the images that wait for the end of the frame. The set is weak, since a
/// program with no window ends no frame.
static DELAYED: Lazy<RArray> = Lazy::new(|_| make::empty_array().ok().expect("made on loading"));

fn dispose(this: Held<Image>) -> Result<Value> {
    this.pixels.take().ok_or_else(|| Error::disposed("Image"))?;
    engine::release_dropped();
    Ok(this.value())
}

fn delayed_dispose(this: Held<Image>) -> Result<Value> {
    this.size()?;
    let delayed = ruby().get_inner(&DELAYED);
    if delayed.is_empty() {
        delayed.push(calls::new_weak_set()?)?;
    }
    calls::add_to_weak_set(Array::from(delayed).at(0), this.value())?;
    Ok(this.value())
}

/// Ends the frame for the images that were given `delayed_dispose`.
pub fn dispose_delayed() -> Result<()> {
    let delayed = ruby().get_inner(&DELAYED);
    while !delayed.is_empty() {
        for image in Array::from(calls::weak_set_members(delayed.pop()?)?).iter() {
            Image::of(image, "a delayed image")?.pixels.take();
        }
    }
    Ok(())
}

pub fn init(class: RClass) -> Result<()> {
    Lazy::force(&DELAYED, &ruby());
    methods!(class,
        "dispose"() => dispose,
        "delayed_dispose"() => delayed_dispose,
        "disposed?"() => |this: Held<Image>| Ok(this.key().is_none()),
    )
}
