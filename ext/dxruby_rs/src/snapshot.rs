//! A frame's input as a Hash of plain values. Recordings store these names; see `docs/command.md`.

use magnus::{IntoValue, RArray, RHash, TryConvert};
use platform::input::{Buttons, Composition, Pad, Snapshot};

use crate::ruby::{Result, make};

fn held(buttons: Buttons) -> Result<RArray> {
    make::array(Buttons { struck: [0; 4], ..buttons }.codes())
}

fn struck(buttons: Buttons) -> Result<RArray> {
    make::array(Buttons { held: [0; 4], ..buttons }.codes())
}

fn buttons(held: Vec<u8>, struck: Vec<u8>) -> Buttons {
    let [held, struck] = [held, struck].map(|codes| {
        let mut bits = Buttons::default();
        codes.into_iter().for_each(|code| bits.set(code, true));
        bits.held
    });
    Buttons { held, struck }
}

pub fn to_hash(input: &Snapshot) -> Result<RHash> {
    let hash = make::empty_hash()?;
    fn put(hash: RHash, name: &str, value: impl IntoValue + Copy) -> Result<()> {
        Ok(hash.aset(make::string(name)?, make::value(value)?)?)
    }
    put(hash, "active", input.active)?;
    put(hash, "close", input.close_requested)?;
    put(hash, "window", input.window.map(make::array).transpose()?)?;
    put(hash, "keys", held(input.keys)?)?;
    put(hash, "keys_struck", struck(input.keys)?)?;
    put(hash, "buttons", held(input.mouse_buttons)?)?;
    put(hash, "buttons_struck", struck(input.mouse_buttons)?)?;
    put(hash, "mouse", make::array(input.mouse)?)?;
    put(hash, "wheel", input.wheel)?;
    let pads = input.pads.iter().map(|pad| Ok((pad.connected, pad.buttons, make::array(pad.axes)?)));
    put(hash, "pads", make::array_of_made(pads)?)?;
    put(hash, "text", input.text.as_str())?;
    put(hash, "typed", make::array(input.typed_keys.iter().copied())?)?;
    put(hash, "lifted", make::array(input.lifted_keys.iter().copied())?)?;
    put(hash, "composition", (input.composition.text.as_str(), make::array(input.composition.cursor)?))?;
    Ok(hash)
}

/// What the Hash lacks is at rest.
pub fn from_hash(hash: RHash) -> Result<Snapshot> {
    fn get<T: TryConvert + Default>(hash: RHash, name: &str) -> Result<T> {
        Ok(hash.lookup::<_, Option<T>>(make::string(name)?)?.unwrap_or_default())
    }
    let pads: [(bool, u32, [f32; 6]); 2] = get(hash, "pads")?;
    let (text, cursor) = get(hash, "composition")?;
    Ok(Snapshot {
        active: get(hash, "active")?,
        close_requested: get(hash, "close")?,
        window: get(hash, "window")?,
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
