//! `DXRuby::Input` and `Input::IME`. Every query reads the frame's snapshot.

use std::cell::RefMut;
use std::ops::Range;

use magnus::{Module, Object, RArray, RClass, RModule, RString, Value};
use platform::Caret;
use platform::input::codes::{M_MBUTTON, P_D_LEFT, P_D_UP, P_L_LEFT, P_L_UP, P_R_LEFT, P_R_UP};
use platform::input::{Composition, Control, Controls, PAD_BUTTONS, PADS, Pad, Repeat, Snapshot};

use crate::ruby::{Error, FromArg, Global, Result, functions, make, methods};
use crate::window::{change_settings, window};

static CONTROLS: Global<Controls> = Global::new(Controls::default);

const KEYS: i32 = 256;

pub fn controls() -> RefMut<'static, Controls> {
    CONTROLS.borrow_mut()
}

/// With `script`, the user can only close the window.
pub fn sample(script: Option<Snapshot>) -> Result<()> {
    let mut window = window();
    window.desktop().pump()?;
    // The picture takes its size first, since the mouse is measured against it.
    let resized = script.as_ref().map_or_else(|| window.desktop().resized_to(), |script| script.window);
    window.follow_user(resized);
    let input = window.desktop().sample();
    let close_requested = input.close_requested || script.as_ref().is_some_and(|script| script.close_requested);
    controls().advance(Snapshot { close_requested, window: resized, ..script.unwrap_or(input) });
    Ok(())
}

pub fn requested_close() -> Result<bool> {
    Ok(std::mem::take(&mut controls().close_requested))
}

fn within(number: i32, name: &str, range: Range<i32>) -> Result<i32> {
    if range.contains(&number) {
        return Ok(number);
    }
    Err(Error::dxruby(format_args!("{name} must be from {} to {}, not {number}", range.start, range.end - 1)))
}

/// An argument from 0 to `COUNT - 1`.
#[derive(Clone, Copy)]
struct Code<const COUNT: i32>(u8);

impl<const COUNT: i32> FromArg for Code<COUNT> {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        Ok(Self(within(i32::from_arg(value, name)?, name, 0..COUNT)? as u8))
    }
}

type Key = Code<KEYS>;
type PadButton = Code<{ PAD_BUTTONS as i32 }>;
type MouseButton = Code<{ M_MBUTTON as i32 + 1 }>;

/// Nil is the first pad.
#[derive(Clone, Copy)]
struct PadNumber(u8);

impl FromArg for PadNumber {
    #[inline]
    fn from_arg(value: Value, name: &str) -> Result<Self> {
        let number = Option::<Code<{ PADS as i32 }>>::from_arg(value, name)?;
        Ok(Self(number.map_or(0, |number| number.0)))
    }
}

impl PadNumber {
    fn state(self) -> Pad {
        controls().input.pads[usize::from(self.0)]
    }
}

type Question = fn(&Controls, Control) -> bool;

fn ask_key(question: Question, key: Key) -> Result<bool> {
    Ok(question(&controls(), Control::Key(key.0)))
}

fn ask_pad(question: Question, button: PadButton, pad: PadNumber) -> Result<bool> {
    Ok(question(&controls(), Control::Pad(pad.0, button.0)))
}

fn ask_mouse(question: Question, button: MouseButton) -> Result<bool> {
    Ok(question(&controls(), Control::Mouse(button.0)))
}

fn direction(pad: PadNumber, negatives: &[u8]) -> Result<i32> {
    Ok(controls().direction(pad.0, negatives))
}

fn axes(pad: PadNumber, which: &[usize]) -> Result<RArray> {
    let axes = pad.state().axes;
    make::array(which.iter().map(|&axis| axes[axis]))
}

fn pad_num() -> Result<usize> {
    let mut window = window();
    // Programs ask this before their first frame.
    let pads = if window.is_open() { controls().input.pads } else { window.desktop().pads() };
    Ok(pads.iter().filter(|pad| pad.connected).count())
}

/// The buttons that are down.
fn pads(pad: PadNumber) -> Result<RArray> {
    let state = pad.state();
    make::array((0..PAD_BUTTONS).filter(|&button| state.is_down(button)))
}

fn keys() -> Result<RArray> {
    let keys = controls().input.keys;
    make::array(keys.codes())
}

fn set_repeat(this: Value, wait: i32, interval: i32) -> Result<Value> {
    controls().set_every_repeat(Repeat { wait, interval });
    Ok(this)
}

fn checked_repeat(wait: i32, interval: i32) -> Result<Repeat> {
    Ok(Repeat { wait: within(wait, "wait", 0..i32::MAX)?, interval: within(interval, "interval", 0..i32::MAX)? })
}

fn set_key_repeat(this: Value, key: Key, wait: i32, interval: i32) -> Result<Value> {
    let repeat = checked_repeat(wait, interval)?;
    controls().set_repeat(Control::Key(key.0), repeat);
    Ok(this)
}

fn set_pad_repeat(this: Value, button: PadButton, wait: i32, interval: i32, pad: PadNumber) -> Result<Value> {
    let repeat = checked_repeat(wait, interval)?;
    controls().set_repeat(Control::Pad(pad.0, button.0), repeat);
    Ok(this)
}

/// Links a button and a key. With only one of them, it unlinks that; -1 is none, like nil.
fn set_config(this: Value, button: Option<i32>, key: Option<i32>, pad: PadNumber) -> Result<Value> {
    let button = within(button.unwrap_or(-1), "button", -1..PAD_BUTTONS.into())?;
    let key = within(key.unwrap_or(-1), "key", -1..KEYS)?;
    let button = (button >= 0).then_some(Control::Pad(pad.0, button as u8));
    let key = (key > 0).then_some(Control::Key(key as u8));
    match (key, button) {
        (Some(key), Some(button)) => controls().link(key, button),
        (Some(alone), None) | (None, Some(alone)) => controls().unlink(alone),
        (None, None) => {}
    }
    Ok(this)
}

fn set_mouse_pos(x: i32, y: i32) -> Result<()> {
    window().desktop().move_pointer([x, y]);
    controls().input.mouse = [x, y];
    Ok(())
}

fn set_mouse_wheel_pos(position: i32) -> Result<()> {
    controls().wheel_position = position;
    Ok(())
}

fn set_cursor(given: Value) -> Result<Value> {
    let cursor = i32::from_arg(given, "cursor")?;
    change_settings(|settings| settings.cursor = cursor)?;
    Ok(given)
}

/// The text, and the start and end of its cursor.
pub fn composition() -> Result<(RString, usize, usize)> {
    let Composition { text, cursor: [start, end] } = controls().input.composition.clone();
    Ok((make::string(&text)?, start, end))
}

fn typed_text() -> Result<RString> {
    let text = controls().input.text.clone();
    make::string(&text)
}

fn key_messages(which: fn(&Snapshot) -> &Vec<u8>) -> Result<RArray> {
    let keys = which(&controls().input).clone();
    make::array(keys)
}

fn set_caret(x: i32, y: i32, height: Option<i32>) -> Result<()> {
    let height = within(height.unwrap_or(Caret::USUAL_HEIGHT), "height", 0..i32::MAX)?;
    change_settings(|settings| settings.caret = Some(Caret { top_left: [x, y], height }))
}

fn define_ime(owner: RClass) -> Result<()> {
    functions!(owner,
        "enable="(enable) => |enable| change_settings(|settings| settings.ime = enable),
        "enabled?"() => || Ok(window().settings.ime),
        "set_cursor"(x, y, [height]) => set_caret,
        "get_string"() => typed_text,
        "push_keys"() => || key_messages(|input| &input.typed_keys),
        "release_keys"() => || key_messages(|input| &input.lifted_keys),
        "compositing?"() => || Ok(!controls().input.composition.text.is_empty()),
    )
}

pub fn init(dxruby: RModule) -> Result<()> {
    let input = dxruby.define_module("Input")?;
    functions!(input.singleton_class()?,
        "key_down?"(key) => |key| ask_key(Controls::is_down, key),
        "key_push?"(key) => |key| ask_key(Controls::is_pushed, key),
        "key_release?"(key) => |key| ask_key(Controls::is_released, key),
        "pad_down?"(button, [pad]) => |button, pad| ask_pad(Controls::is_down, button, pad),
        "pad_push?"(button, [pad]) => |button, pad| ask_pad(Controls::is_pushed, button, pad),
        "pad_release?"(button, [pad]) => |button, pad| ask_pad(Controls::is_released, button, pad),
        "mouse_down?"(button) => |button| ask_mouse(Controls::is_down, button),
        "mouse_push?"(button) => |button| ask_mouse(Controls::is_pushed, button),
        "mouse_release?"(button) => |button| ask_mouse(Controls::is_released, button),
        "x"([pad]) => |pad| direction(pad, &[P_L_LEFT, P_D_LEFT]),
        "y"([pad]) => |pad| direction(pad, &[P_L_UP, P_D_UP]),
        "pad_lx"([pad]) => |pad| direction(pad, &[P_L_LEFT]),
        "pad_ly"([pad]) => |pad| direction(pad, &[P_L_UP]),
        "pad_rx"([pad]) => |pad| direction(pad, &[P_R_LEFT]),
        "pad_ry"([pad]) => |pad| direction(pad, &[P_R_UP]),
        "pad_pov_x"([pad]) => |pad| direction(pad, &[P_D_LEFT]),
        "pad_pov_y"([pad]) => |pad| direction(pad, &[P_D_UP]),
        "pad_pov"([pad]) => |pad: PadNumber| Ok(pad.state().hat()),
        "pad_axis"([pad]) => |pad| axes(pad, &[0, 1, 2, 3, 4, 5]),
        "pad_lstick"([pad]) => |pad| axes(pad, &[0, 1]),
        "pad_rstick"([pad]) => |pad| axes(pad, &[2, 5]),
        "pad_num"() => pad_num,
        "pads"([pad]) => pads,
        "keys"() => keys,
        "mouse_x"() => || Ok(controls().input.mouse[0]),
        "mouse_y"() => || Ok(controls().input.mouse[1]),
        "set_mouse_pos"(x, y) => set_mouse_pos,
        "mouse_wheel_pos"() => || Ok(controls().wheel_position),
        "mouse_wheel_pos="(mouse_wheel_pos) => set_mouse_wheel_pos,
        "mouse_enable="(visible) => |visible| change_settings(|settings| settings.cursor_visible = visible),
        "set_cursor"(cursor) => set_cursor,
        "requested_close?"() => requested_close,
    )?;
    methods!(input.singleton_class()?,
        "set_repeat"(wait, interval) => set_repeat,
        "set_key_repeat"(key, wait, interval) => set_key_repeat,
        "set_pad_repeat"(button, wait, interval, [pad]) => set_pad_repeat,
        "set_config"(button, key, [pad]) => set_config,
    )?;
    define_ime(input.define_module("IME")?.singleton_class()?)
}
