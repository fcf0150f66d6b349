//! Converting the values that a draw copied, at the update.

use std::ops::Range;

use graphics::canvas::Ticket;
use magnus::Value;

use super::core::{Core, Kind, name_of};
use crate::render_target::{ImageOrTarget, RenderTarget};
use crate::ruby::raw::{self, Array};
use crate::ruby::{Error, FromArg, Receiver, Result, calls};

/// Answers a canvas's question about one shaded draw. The first of `values` is the `Core`, and the rest are its values.
pub fn answer(target: &RenderTarget, ticket: Ticket, values: Range<usize>) -> Result<()> {
    let copied = |index| Ok::<_, Error>(target.canvas()?.shader_value(ticket, index));
    let Some(core) = copied(values.start)? else { return Ok(()) };
    let core = Core::of(core, "core")?;
    let count = core.compiled()?.declared.len();
    for (parameter, index) in (0..count).zip(values.skip(1)) {
        if let Some(value) = copied(index)?.filter(|&value| !raw::is_nil(value)) {
            set(&core, parameter, value)?;
        }
    }
    let compiled = core.compiled()?;
    let technique = compiled.effect.techniques[compiled.technique].clone();
    // One that another Shader of this Core left behind may have been disposed since.
    let drawable = |&texture: &Value| ImageOrTarget::new(texture)?.drawable().ok();
    Ok(target.canvas()?.answer_effect(ticket, technique, &compiled.values, compiled.textures.iter().map(drawable))?)
}

fn set(core: &Core, index: usize, value: Value) -> Result<()> {
    let kind = core.compiled()?.declared.get(index).map_or(Kind::Texture(None), |declared| declared.kind);
    let name = || {
        core.compiled()
            .map(|compiled| compiled.declared.get(index).map(|declared| declared.name.clone()).unwrap_or_default())
    };
    match kind {
        Kind::Numbers { whole, start, length } => {
            let store = |offset: usize, number: Value| {
                let number = match raw::immediate_number(number) {
                    Some(number) => number as f32,
                    None => f32::from_arg(number, &format!("the shader's {}", name()?))?,
                };
                if let Some(slot) = core.compiled()?.values.get_mut(start + offset).filter(|_| offset < length) {
                    *slot = if whole { number.trunc() } else { number };
                }
                Ok(())
            };
            match numbers_in(value)? {
                Some(numbers) => numbers.iter().enumerate().try_for_each(|(offset, number)| store(offset, number)),
                None => store(0, value),
            }
        }
        Kind::Texture(variable) => {
            let Some(picture) = ImageOrTarget::new(value) else {
                return Err(Error::dxruby(format_args!("the shader's {} must be an Image or a RenderTarget", name()?)));
            };
            picture.size()?;
            if let ImageOrTarget::Target(target) = &picture {
                target.repaint_if_lost()?;
            }
            let mut compiled = core.compiled()?;
            variable
                .and_then(|variable| compiled.textures.get_mut(variable))
                .into_iter()
                .for_each(|slot| *slot = value);
            Ok(())
        }
        Kind::Technique => {
            let text = name_of(value, "technique")?;
            let mut compiled = core.compiled()?;
            // An unknown name changes nothing.
            let found =
                text.with(|name| compiled.effect.techniques.iter().position(|technique| technique.name == name));
            compiled.technique = found.unwrap_or(compiled.technique);
            Ok(())
        }
        Kind::Unknown => {
            Err(Error::dxruby(format_args!("the type of the shader's {} must be :float, :int or :texture", name()?)))
        }
    }
}

/// An Array, or the components of a `Vector` or a `Matrix`.
fn numbers_in(value: Value) -> Result<Option<Array>> {
    Ok(if crate::dev::holds_numbers(value) { Array::new(calls::to_a(value)?) } else { Array::new(value) })
}
