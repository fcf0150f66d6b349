//! `Sprite.update`, `Sprite.draw` and `Sprite.clean`.

use magnus::{Object, RArray, RClass, TryConvert, Value};

use super::dispatch::Dispatcher;
use super::overrides::Step;
use crate::ruby::raw::{self, Array};
use crate::ruby::{Result, functions, nested};

#[inline(always)]
fn call_on_each(sprites: Value, method: Step) -> Result<()> {
    let mut dispatcher = Dispatcher::default();
    nested::each_leaf(sprites, &mut |object| {
        if raw::is_nil(object) { Ok(()) } else { dispatcher.call_unless_vanished(object, method) }
    })
}

fn clean_array(list: Array, depth: usize, dispatcher: &mut Dispatcher) -> Result<()> {
    nested::check_depth(depth)?;
    let array = RArray::try_convert(list.value())?;
    let mut kept = 0;
    let mut failure = Ok(());
    for (index, item) in list.iter().enumerate() {
        let stays = match Array::new(item) {
            // After an exception the rest is only moved up, so that nothing is lost or doubled.
            _ if failure.is_err() => Ok(true),
            Some(inner) => clean_array(inner, depth + 1, dispatcher).map(|()| true),
            None if raw::is_nil(item) => Ok(false),
            None => dispatcher.has_vanished(item).map(|vanished| !vanished),
        };
        let stays = stays.unwrap_or_else(|error| {
            failure = Err(error);
            true
        });
        if stays {
            if kept != index {
                array.store(kept as isize, item)?;
            }
            kept += 1;
        }
    }
    if kept < list.len() {
        array.resize(kept)?;
    }
    failure
}

/// Ignores what is not an Array.
fn clean(sprites: Value) -> Result<()> {
    Array::new(sprites).map_or(Ok(()), |list| clean_array(list, 0, &mut Dispatcher::default()))
}

pub fn init(class: RClass) -> Result<()> {
    functions!(class.singleton_class()?,
        "update"(sprites) => |sprites| call_on_each(sprites, Step::Update),
        "draw"(sprites) => |sprites| call_on_each(sprites, Step::Draw),
        "clean"(sprites) => clean,
    )
}
