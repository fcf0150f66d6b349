//! `Sprite.update`, `Sprite.draw` and `Sprite.clean`.

use magnus::{Object, RArray, RClass, TryConvert};

use super::dispatch::{Dispatcher, Native};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Call, Result, methods, nested};

#[inline(always)]
fn call_on_each(call: Call, method: Native) -> Result<()> {
    let mut dispatcher = Dispatcher::default();
    nested::each_leaf(call.args[0], &mut |object| {
        if !raw::is_nil(object) && !dispatcher.has_vanished(object)? {
            dispatcher.call(object, method)?;
        }
        Ok(())
    })
}

fn clean(list: Array, depth: usize, dispatcher: &mut Dispatcher) -> Result<()> {
    nested::check_depth(depth)?;
    let (array, mut kept, mut failure) = (RArray::try_convert(list.value())?, 0, Ok(()));
    for (index, item) in list.iter().enumerate() {
        let stays = match Array::new(item) {
            // After an exception the rest is only moved up, so that nothing is lost or doubled.
            _ if failure.is_err() => Ok(true),
            Some(inner) => clean(inner, depth + 1, dispatcher).map(|()| true),
            None if raw::is_nil(item) => Ok(false),
            None => dispatcher.has_vanished(item).map(|vanished| !vanished),
        };
        if stays.unwrap_or_else(|error| std::mem::replace(&mut failure, Err(error)).is_ok()) {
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

pub fn init(class: RClass) -> std::result::Result<(), magnus::Error> {
    methods!(class.singleton_class()?,
        "update" 1..=1 => |call| call_on_each(call, Native::Update),
        "draw" 1..=1 => |call| call_on_each(call, Native::Draw),
        "clean" 1..=1 => |call| Array::new(call.args[0]).map_or(Ok(()), |list| clean(list, 0, &mut Dispatcher::default())),
    );
    Ok(())
}
