//! `DXRuby::Input` and `Input::IME`. Every query reads the frame's snapshot.

use std::cell::RefMut;
use std::ops::Range;

use magnus::{Module, Object, RArray, RModule, Ruby, Value};
use platform::input::{Control, Controls, PAD_BUTTONS, PADS, Pad, Repeat, Snapshot};
use platform::{Desktop, PadReader};

use crate::ruby::{Call, Error, Global, Result, files, methods, ruby};
use crate::window::{assign_setting, window};

static CONTROLS: Global<Controls> = Global::new(Controls::default);
static PAD_READER: Global<PadReader> = Global::new(|| PadReader::load(&files::folders().libraries));

/// The first of each pair of opposite pad buttons.
const LEFT_STICK: u8 = 0;
const HAT: u8 = 20;
const RIGHT_STICK: u8 = 24;
const VERTICAL: u8 = 2;

pub fn controls() -> RefMut<'static, Controls> {
    CONTROLS.borrow_mut()
}

fn read_pads() -> [Pad; PADS] {
    static IS_HEADLESS: std::sync::LazyLock<bool> = std::sync::LazyLock::new(Desktop::is_headless);
    if *IS_HEADLESS { Default::default() } else { PAD_READER.borrow_mut().read() }
}

/// With `script`, the user can only close the window.
pub fn sample(script: Option<Snapshot>) -> Result<()> {
    let mut input = window().desktop.sample()?;
    // Pads are heard by every program at once, so an inactive window must ignore them itself.
    input.pads = read_pads().map(|pad| if input.active { pad } else { pad.at_rest() });
    let close_requested = input.close_requested || script.as_ref().is_some_and(|script| script.close_requested);
    controls().advance(Snapshot { close_requested, ..script.unwrap_or(input) });
    Ok(())
}

pub fn requested_close(_: Call) -> Result<bool> {
    Ok(std::mem::take(&mut controls().close_requested))
}

fn within(number: i32, name: &str, range: Range<i32>) -> Result<i32> {
    let complaint =
        || Error::dxruby(format_args!("{name} must be from {} to {}, not {number}", range.start, range.end - 1));
    range.contains(&number).then_some(number).ok_or_else(complaint)
}

fn code(call: Call, index: usize, name: &str, count: i32) -> Result<u8> {
    Ok(within(call.get(index, name)?, name, 0..count)? as u8)
}

fn pad_number(call: Call, index: usize) -> Result<u8> {
    Ok(within(call.get_or(index, "the pad", 0)?, "the pad", 0..PADS as i32)? as u8)
}

fn key(call: Call) -> Result<Control> {
    code(call, 0, "the key", 256).map(Control::Key)
}

fn button(call: Call, pad_index: usize) -> Result<Control> {
    Ok(Control::Pad(pad_number(call, pad_index)?, code(call, 0, "the button", PAD_BUTTONS.into())?))
}

fn mouse_button(call: Call) -> Result<Control> {
    code(call, 0, "the mouse button", 3).map(Control::Mouse)
}

fn ask(control: Result<Control>, question: fn(&Controls, Control) -> bool) -> Result<bool> {
    control.map(|control| question(&controls(), control))
}

fn direction(call: Call, negatives: &[u8]) -> Result<i32> {
    pad_number(call, 0).map(|pad| controls().direction(pad, negatives))
}

fn pad(call: Call) -> Result<Pad> {
    pad_number(call, 0).map(|pad| controls().input.pads[usize::from(pad)])
}

fn axes(call: Call, which: &[usize]) -> Result<RArray> {
    pad(call).map(|pad| ruby().ary_from_iter(which.iter().map(|&axis| pad.axes[axis])))
}

fn pad_num(_: Call) -> Result<usize> {
    // Programs ask this before their first frame.
    let sampled = window().desktop.is_open().then(|| controls().input.pads);
    Ok(sampled.unwrap_or_else(read_pads).iter().filter(|pad| pad.connected).count())
}

fn keys(_: Call) -> Result<RArray> {
    let keys = controls().input.keys;
    Ok(ruby().ary_from_iter(keys.codes()))
}

fn set_repeat(call: Call) -> Result<Value> {
    let [wait, interval] = call.pair(0, ["wait", "interval"])?;
    controls().set_every_repeat(Repeat { wait, interval });
    Ok(call.this)
}

fn set_one_repeat(call: Call, control: Control) -> Result<Value> {
    let frames = |index, name| within(call.get(index, name)?, name, 0..i32::MAX);
    let repeat = Repeat { wait: frames(1, "wait")?, interval: frames(2, "interval")? };
    controls().set_repeat(control, repeat);
    Ok(call.this)
}

fn set_config(call: Call) -> Result<Value> {
    let pad = pad_number(call, 2)?;
    let button = within(call.get_or(0, "the button", -1)?, "the button", -1..PAD_BUTTONS.into())?;
    let key = within(call.get_or(1, "the key", -1)?, "the key", -1..256)?;
    match ((key > 0).then_some(Control::Key(key as u8)), (button >= 0).then_some(Control::Pad(pad, button as u8))) {
        (Some(key), Some(button)) => controls().link(key, button),
        (Some(alone), None) | (None, Some(alone)) => controls().unlink(alone),
        (None, None) => {}
    }
    Ok(call.this)
}

fn set_mouse_pos(call: Call) -> Result<()> {
    let to = call.pair(0, ["x", "y"])?;
    window().desktop.move_pointer(to);
    controls().input.mouse = to;
    Ok(())
}

fn set_wheel(call: Call) -> Result<Value> {
    let position = call.get(0, "mouse_wheel_pos")?;
    controls().wheel_position = position;
    Ok(call.args[0])
}

/// The text, and the start and end of its cursor.
fn composition(_: Call) -> Result<(String, usize, usize)> {
    let platform::input::Composition { text, cursor: [start, end] } = controls().input.composition.clone();
    Ok((text, start, end))
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> std::result::Result<(), magnus::Error> {
    let input = dxruby.define_module("Input")?;
    methods!(input.singleton_class()?,
        "key_down?" 1..=1 => |call| ask(key(call), Controls::is_down),
        "key_push?" 1..=1 => |call| ask(key(call), Controls::is_pushed),
        "key_release?" 1..=1 => |call| ask(key(call), Controls::is_released),
        "pad_down?" 1..=2 => |call| ask(button(call, 1), Controls::is_down),
        "pad_push?" 1..=2 => |call| ask(button(call, 1), Controls::is_pushed),
        "pad_release?" 1..=2 => |call| ask(button(call, 1), Controls::is_released),
        "mouse_down?" 1..=1 => |call| ask(mouse_button(call), Controls::is_down),
        "mouse_push?" 1..=1 => |call| ask(mouse_button(call), Controls::is_pushed),
        "mouse_release?" 1..=1 => |call| ask(mouse_button(call), Controls::is_released),
        "x" 0..=1 => |call| direction(call, &[LEFT_STICK, HAT]),
        "y" 0..=1 => |call| direction(call, &[LEFT_STICK + VERTICAL, HAT + VERTICAL]),
        "pad_lx" 0..=1 => |call| direction(call, &[LEFT_STICK]),
        "pad_ly" 0..=1 => |call| direction(call, &[LEFT_STICK + VERTICAL]),
        "pad_rx" 0..=1 => |call| direction(call, &[RIGHT_STICK]),
        "pad_ry" 0..=1 => |call| direction(call, &[RIGHT_STICK + VERTICAL]),
        "pad_pov_x" 0..=1 => |call| direction(call, &[HAT]),
        "pad_pov_y" 0..=1 => |call| direction(call, &[HAT + VERTICAL]),
        "pad_pov" 0..=1 => |call| Ok(pad(call)?.hat()),
        "pad_axis" 0..=1 => |call| axes(call, &[0, 1, 2, 3, 4, 5]),
        "pad_lstick" 0..=1 => |call| axes(call, &[0, 1]),
        "pad_rstick" 0..=1 => |call| axes(call, &[2, 5]),
        "pad_num" 0..=0 => pad_num,
        "pads" 0..=1 => |call| pad(call).map(|pad| self::ruby().ary_from_iter((0..PAD_BUTTONS).filter(|&button| pad.is_down(button)))),
        "keys" 0..=0 => keys,
        "mouse_x" 0..=0 => |_| Ok(controls().input.mouse[0]),
        "mouse_y" 0..=0 => |_| Ok(controls().input.mouse[1]),
        "set_mouse_pos" 2..=2 => set_mouse_pos,
        "mouse_wheel_pos" 0..=0 => |_| Ok(controls().wheel_position),
        "mouse_wheel_pos=" 1..=1 => set_wheel,
        "mouse_enable=" 1..=1 => |call| assign_setting(call, "mouse_enable", |settings, flag| settings.cursor_visible = flag),
        "set_cursor" 1..=1 => |call| assign_setting(call, "the cursor", |settings, number| settings.cursor = number),
        "set_repeat" 2..=2 => set_repeat,
        "set_key_repeat" 3..=3 => |call| set_one_repeat(call, key(call)?),
        "set_pad_repeat" 3..=4 => |call| set_one_repeat(call, button(call, 3)?),
        "set_config" 2..=3 => set_config,
        "requested_close?" 0..=0 => requested_close,
    );
    methods!(input.define_module("IME")?.singleton_class()?,
        "enable=" 1..=1 => |call| assign_setting(call, "enable", |settings, flag| settings.ime = flag),
        "enabled?" 0..=0 => |_| Ok(window().desktop.settings().ime),
        "get_string" 0..=0 => |_| Ok(controls().input.text.clone()),
        "push_keys" 0..=0 => |_| Ok(controls().input.typed_keys.clone()),
        "release_keys" 0..=0 => |_| Ok(controls().input.lifted_keys.clone()),
        "compositing?" 0..=0 => |_| Ok(!controls().input.composition.text.is_empty()),
    );
    methods!(ruby.define_module("DXRubyRS")?.define_module("Frame")?.singleton_class()?, "composition" 0..=0 => composition);
    Ok(())
}
