//! A frame's input as a Hash of plain values. Recordings store these names; see `docs/command.md`.

use magnus::{IntoValue, RHash, TryConvert};
use platform::input::{Buttons, Composition, Pad, Snapshot};

use crate::ruby::{Result, ruby};

fn held(buttons: Buttons) -> Vec<u8> {
    Buttons { struck: [0; 4], ..buttons }.codes().collect()
}

fn struck(buttons: Buttons) -> Vec<u8> {
    Buttons { held: [0; 4], ..buttons }.codes().collect()
}

fn buttons(held: Vec<u8>, struck: Vec<u8>) -> Buttons {
    let [held, struck] = [held, struck].map(|codes| {
        let mut bits = Buttons::default();
        codes.into_iter().for_each(|code| bits.set(code, true));
        bits.held
    });
    Buttons { held, struck }
}

pub fn to_hash(input: Snapshot) -> Result<RHash> {
    let hash = ruby().hash_new();
    fn put(hash: RHash, name: &str, value: impl IntoValue) -> Result<()> {
        Ok(hash.aset(name, value)?)
    }
    put(hash, "active", input.active)?;
    put(hash, "close", input.close_requested)?;
    put(hash, "keys", held(input.keys))?;
    put(hash, "keys_struck", struck(input.keys))?;
    put(hash, "buttons", held(input.mouse_buttons))?;
    put(hash, "buttons_struck", struck(input.mouse_buttons))?;
    put(hash, "mouse", input.mouse.to_vec())?;
    put(hash, "wheel", input.wheel)?;
    put(hash, "pads", input.pads.map(|pad| (pad.connected, pad.buttons, pad.axes.to_vec())).to_vec())?;
    put(hash, "text", input.text)?;
    put(hash, "typed", input.typed_keys)?;
    put(hash, "lifted", input.lifted_keys)?;
    put(hash, "composition", (input.composition.text, input.composition.cursor.to_vec()))?;
    Ok(hash)
}

/// What the Hash lacks is at rest.
pub fn from_hash(hash: RHash) -> Result<Snapshot> {
    fn get<T: TryConvert + Default>(hash: RHash, name: &str) -> Result<T> {
        Ok(hash.lookup::<_, Option<T>>(name)?.unwrap_or_default())
    }
    let pads: [(bool, u32, [f32; 6]); 2] = get(hash, "pads")?;
    let (text, cursor) = get(hash, "composition")?;
    Ok(Snapshot {
        active: get(hash, "active")?,
        close_requested: get(hash, "close")?,
        keys: buttons(get(hash, "keys")?, get(hash, "keys_struck")?),
        mouse_buttons: buttons(get(hash, "buttons")?, get(hash, "buttons_struck")?),
        mouse: get(hash, "mouse")?,
        wheel: get(hash, "wheel")?,
        pads: pads.map(|(connected, buttons, axes)| Pad { axes, buttons, connected }),
        text: get(hash, "text")?,
        typed_keys: get(hash, "typed")?,
        lifted_keys: get(hash, "lifted")?,
        composition: Composition { text, cursor },
    })
}
