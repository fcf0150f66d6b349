//! Converting the values that a draw copied, at the update.

use graphics::draw::{EffectUse, SourceIndex};
use magnus::Value;
use memory::{Arena, ArenaVec};

use super::core::{Core, Kind, name_of};
use crate::render_target::Picture;
use crate::ruby::raw::{self, Array};
use crate::ruby::{Error, FromArg, Receiver, Result, calls};

/// `copied(0)` is the `Core` and the rest are its values; `hold` enters a texture in the queue.
pub fn resolve<'a>(
    arena: &'a Arena,
    copied: impl Fn(usize) -> Value,
    mut hold: impl FnMut(Picture) -> Result<SourceIndex>,
) -> Result<EffectUse<'a>> {
    let core = Core::of(copied(0), "core")?;
    let count = core.compiled()?.declared.len();
    for (index, value) in (0..count).map(|index| (index, copied(1 + index))).filter(|&(_, value)| !raw::is_nil(value)) {
        set(&core, index, value)?;
    }
    let compiled = core.compiled()?;
    let mut textures = ArenaVec::with_capacity_in(compiled.textures.len(), arena);
    for &texture in &compiled.textures {
        // One that another Shader of this Core left behind may have been disposed since.
        textures.push(Picture::as_it_is(texture).filter(|picture| picture.size().is_ok()).map(&mut hold).transpose()?);
    }
    let technique = compiled.effect.techniques[compiled.technique].clone();
    let parameters = arena.alloc_slice_copy(&compiled.values);
    Ok(EffectUse { technique, parameters, textures: textures.into_bump_slice() })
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
            let Some(picture) = Picture::as_it_is(value) else {
                return Err(Error::dxruby(format_args!("the shader's {} must be an Image or a RenderTarget", name()?)));
            };
            picture.size()?;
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
