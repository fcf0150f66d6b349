//! `DXRuby::Window`'s settings. Its loop is in `lib/dxruby_rs/window.rb`, over the steps in `frame`.

mod capture;
mod dialogs;
mod frame;

use std::cell::RefMut;
use std::time::Instant;

use graphics::image::{decode, encode};
use graphics::{Color, Size};
use magnus::value::{Lazy, ReprValue};
use magnus::{IntoValue, Module, Object, RArray, RModule, RString, Ruby, Value};
use platform::{Desktop, FrameClock, Icon, WindowSettings};

use crate::image::files::format_for;
use crate::render_target::{self, RenderTarget};
use crate::ruby::files::Path;
use crate::ruby::{Call, Error, FromArg, Global, Result, methods, raw, ruby};

pub struct Window {
    pub desktop: Desktop,
    clock: FrameClock,
    /// As assigned: either side may be 0.
    size: [u16; 2],
    scale: f32,
}

static WINDOW: Global<Window> = Global::new(|| Window {
    desktop: Desktop::default(),
    clock: FrameClock::new(Instant::now()),
    size: [640, 480],
    scale: 1.0,
});

pub fn window() -> RefMut<'static, Window> {
    WINDOW.borrow_mut()
}

pub fn is_window(value: Value) -> bool {
    static MODULE: Lazy<RModule> = Lazy::new(|ruby| ruby.eval("::DXRuby::Window").expect("defined on loading"));
    raw::same(value, ruby().get_inner(&MODULE))
}

impl Window {
    fn screen_size(&self) -> Size {
        Size::new(self.size[0].max(1), self.size[1].max(1))
    }

    /// A new scale takes effect here: on opening, and on `resize`.
    fn apply_size(&mut self) -> Result<()> {
        let size = self.scaled_size()?;
        self.desktop.change(|settings| settings.size = [size.width.into(), size.height.into()]);
        Ok(())
    }

    fn scaled_size(&self) -> Result<Size> {
        let [width, height] = (self.screen_size().as_vec2() * self.scale).to_array().map(|side| (side as i64).max(1));
        Ok(Size::checked(width, height)?)
    }
}

/// Defines what a setter does with its converted argument.
fn assign<T: FromArg>(call: Call, name: &str, apply: impl FnOnce(&mut Window, T)) -> Result<Value> {
    let value = call.get(0, name)?;
    apply(&mut window(), value);
    Ok(call.args[0])
}

pub fn assign_setting<T: FromArg>(call: Call, name: &str, apply: impl FnOnce(&mut WindowSettings, T)) -> Result<Value> {
    assign(call, name, |window, value| window.desktop.change(|settings| apply(settings, value)))
}

fn require_closed(name: &str) -> Result<()> {
    if window().desktop.is_open() {
        return Err(Error::dxruby(format_args!("Window.{name} cannot be assigned while the window is open")));
    }
    Ok(())
}

fn side(call: Call, index: usize, name: &'static str) -> Result<u16> {
    Ok(graphics::Error::unless_within(name, call.get::<i32>(index, name)?.max(0).into(), 0, Size::MAX_SIDE.into())?
        as u16)
}

fn set_size(size: [u16; 2]) {
    window().size = size;
    let size = window().screen_size();
    RenderTarget::screen().fit(size);
}

fn assign_side(call: Call, axis: usize, name: &'static str) -> Result<Value> {
    require_closed(name)?;
    let mut size = window().size;
    size[axis] = side(call, 0, name)?;
    set_size(size);
    Ok(call.args[0])
}

fn resize(call: Call) -> Result<()> {
    set_size([side(call, 0, "width")?, side(call, 1, "height")?]);
    window().apply_size()
}

fn position(axis: usize) -> i32 {
    window().desktop.settings().position.map_or(0, |position| position[axis])
}

fn assign_position(call: Call, axis: usize, name: &str) -> Result<Value> {
    require_closed(name)?;
    assign_setting(call, name, |settings, value| settings.position.get_or_insert_default()[axis] = value)
}

/// As it was assigned, in its own encoding.
static CAPTION: Lazy<RString> = Lazy::new(|ruby| ruby.str_new(&WindowSettings::default().caption));

fn set_caption(call: Call) -> Result<Value> {
    assign_setting(call, "caption", |settings, caption| settings.caption = caption)?;
    ruby().get_inner(&CAPTION).replace(call.get(0, "caption")?)?;
    Ok(call.args[0])
}

fn set_bgcolor(call: Call) -> Result<Value> {
    let color = call.get::<Color>(0, "bgcolor")?.with_alpha(255);
    RenderTarget::screen().set_bgcolor(color);
    Ok(call.args[0])
}

fn get_load(_: Call) -> Result<Value> {
    let load = window().clock.readings().load;
    Ok(load.map_or_else(|| 0.into_value_with(&ruby()), |load| load.into_value_with(&ruby())))
}

fn running_time(_: Call) -> Result<f64> {
    let window = window();
    let milliseconds = window.clock.readings().running_milliseconds;
    window.desktop.is_open().then_some(milliseconds).ok_or_else(|| Error::dxruby("running_time needs an open window"))
}

fn get_screen_shot(call: Call) -> Result<Value> {
    let path = call.get(0, "path")?;
    let format = format_for(path, call.get(1, "format")?)?;
    let size = window().scaled_size()?;
    path.save(&encode(RenderTarget::screen_shot(size)?.view(), format)?)?;
    Ok(call.this)
}

fn load_icon(call: Call) -> Result<()> {
    let image = call.get::<Path>(0, "path")?.load(decode)?;
    let rgba = image.pixels().iter().flat_map(|pixel| pixel.rotate_left(8).to_be_bytes()).collect();
    let icon = Icon { rgba, size: [image.size().width.into(), image.size().height.into()] };
    window().desktop.change(|settings| settings.icon = Some(icon));
    Ok(())
}

fn modes() -> Result<(platform::Mode, Vec<platform::Mode>)> {
    frame::check_thread()?;
    Ok(window().desktop.modes()?)
}

fn get_screen_modes(_: Call) -> Result<RArray> {
    Ok(ruby().ary_from_iter(modes()?.1.into_iter().map(|mode| ruby().ary_from_iter(mode))))
}

pub fn init(ruby: &Ruby, dxruby: RModule) -> std::result::Result<(), magnus::Error> {
    let owner = dxruby.define_module("Window")?.singleton_class()?;
    render_target::define_drawing(owner);
    methods!(owner,
        "width" 0..=0 => |_| Ok(window().size[0]),
        "height" 0..=0 => |_| Ok(window().size[1]),
        "width=" 1..=1 => |call| assign_side(call, 0, "width"),
        "height=" 1..=1 => |call| assign_side(call, 1, "height"),
        "resize" 2..=2 => resize,
        "x" 0..=0 => |_| Ok(position(0)),
        "y" 0..=0 => |_| Ok(position(1)),
        "x=" 1..=1 => |call| assign_position(call, 0, "x"),
        "y=" 1..=1 => |call| assign_position(call, 1, "y"),
        "scale" 0..=0 => |_| Ok(window().scale),
        "scale=" 1..=1 => |call| assign(call, "scale", |window, scale| window.scale = scale),
        "caption" 0..=0 => |_| Ok(self::ruby().get_inner(&CAPTION).funcall::<_, _, Value>("dup", ())?),
        "caption=" 1..=1 => set_caption,
        "bgcolor" 0..=0 => |_| Ok(self::ruby().ary_from_iter(RenderTarget::screen().bgcolor().argb().into_iter().skip(1))),
        "bgcolor=" 1..=1 => set_bgcolor,
        "full_screen?" 0..=0 => |_| Ok(window().desktop.settings().full_screen),
        "windowed?" 0..=0 => |_| Ok(!window().desktop.settings().full_screen),
        "full_screen=" 1..=1 => |call| assign_setting(call, "full_screen", |settings, flag| settings.full_screen = flag),
        "windowed=" 1..=1 => |call| assign_setting(call, "windowed", |settings, flag: bool| settings.full_screen = !flag),
        "created?" 0..=0 => |_| Ok(window().desktop.is_open()),
        "closed?" 0..=0 => |_| Ok(!window().desktop.is_open()),
        "active?" 0..=0 => |_| Ok(crate::input::controls().input.active),
        "hWnd" 0..=0 => |_| Ok(window().desktop.native_handle()),
        "real_fps" 0..=0 => |_| Ok(window().clock.readings().real_fps),
        "fps=" 1..=1 => |call| assign(call, "fps", |window, fps: Option<i32>| window.clock.fps = fps.unwrap_or(0).max(0) as u32),
        "frameskip?" 0..=0 => |_| Ok(window().clock.frameskip),
        "frameskip=" 1..=1 => |call| assign(call, "frameskip", |window, flag| window.clock.frameskip = flag),
        "get_load" 0..=0 => get_load,
        "running_time" 0..=0 => running_time,
        "decide" 0..=0 => |_| RenderTarget::screen().pending().map(|mut pending| pending.decide()),
        "discard" 0..=0 => |_| RenderTarget::screen().pending().map(|mut pending| pending.discard()),
        "get_screen_shot" 1..=2 => get_screen_shot,
        "load_icon" 1..=1 => load_icon,
        "get_current_mode" 0..=0 => |_| Ok(self::ruby().ary_from_iter(modes()?.0)),
        "get_screen_modes" 0..=0 => get_screen_modes,
        "test_device_lost" 0..=0 => frame::test_device_lost,
    );
    dialogs::init(owner);
    frame::init(ruby)
}
