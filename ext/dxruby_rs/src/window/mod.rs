//! `DXRuby::Window`'s settings. Its loop is in `lib/dxruby_rs/window.rb`, over the steps in `frame`.

mod capture;
mod dialogs;
mod frame;
mod presenting;
mod saved_state;
mod size;

use std::cell::RefMut;
use std::time::Instant;

use graphics::Color;
use magnus::value::Lazy;
use magnus::{Module, Object, RArray, RModule, RString, Ruby, Value};
use platform::{Desktop, FrameClock, HeadlessDesktop, Icon, Mode, NativeDesktop, WindowSettings};

use crate::image::files::{Origin, encode, format_for};
use crate::render_target::{self, RenderTarget, screen};
use crate::ruby::files::{self, Path};
use crate::ruby::{Error, FromArg, Global, Result, calls, functions, make, methods, raw, ruby};
use crate::{input, settings};
use size::Sizes;

const X: usize = 0;
const Y: usize = 1;

pub struct Window {
    /// Chosen when it is first needed, so a program may assign settings before it turns headless.
    desktop: Option<Box<dyn Desktop>>,
    pub settings: WindowSettings,
    clock: FrameClock,
    sizes: Sizes,
}

static WINDOW: Global<Window> = Global::new(|| Window {
    desktop: None,
    settings: WindowSettings::default(),
    clock: FrameClock::new(Instant::now()),
    sizes: Sizes::DEFAULT,
});

static MODULE: Lazy<RModule> = Lazy::new(|ruby| {
    ruby.define_module("DXRuby").and_then(|dxruby| dxruby.define_module("Window")).expect("made on loading")
});

/// As it was assigned, in its own encoding.
static CAPTION: Lazy<RString> =
    Lazy::new(|_| make::string(&WindowSettings::default().caption).ok().expect("made on loading"));

pub fn window() -> RefMut<'static, Window> {
    WINDOW.borrow_mut()
}

/// Whether the run is recorded, replayed or tested, and so has a clock of its own.
pub fn has_imposed_time() -> bool {
    window().clock.imposed.is_some()
}

pub fn is_window(value: Value) -> bool {
    raw::same(value, ruby().get_inner(&MODULE))
}

impl Window {
    pub fn desktop(&mut self) -> &mut dyn Desktop {
        let connect = || {
            let mut desktop: Box<dyn Desktop> = if *settings::IS_HEADLESS {
                Box::new(HeadlessDesktop::default())
            } else {
                Box::new(NativeDesktop::new(files::folders().libraries.clone()))
            };
            desktop.configure(&self.settings);
            desktop
        };
        self.desktop.get_or_insert_with(connect).as_mut()
    }

    pub fn is_open(&self) -> bool {
        self.desktop.as_ref().is_some_and(|desktop| desktop.is_open())
    }

    fn change(&mut self, change: impl FnOnce(&mut WindowSettings)) {
        change(&mut self.settings);
        if let Some(desktop) = &mut self.desktop {
            desktop.configure(&self.settings);
        }
    }
}

pub fn change_settings(change: impl FnOnce(&mut WindowSettings)) -> Result<()> {
    window().change(change);
    Ok(())
}

fn require_closed(name: &str) -> Result<()> {
    if window().is_open() {
        return Err(Error::dxruby(format_args!("Window.{name} cannot be assigned while the window is open")));
    }
    Ok(())
}

fn position(axis: usize) -> Result<i32> {
    Ok(window().settings.position.map_or(0, |position| position[axis]))
}

fn set_position(axis: usize, name: &str, pixels: i32) -> Result<()> {
    require_closed(name)?;
    change_settings(|settings| settings.position.get_or_insert_default()[axis] = pixels)
}

fn set_caption(caption: Value) -> Result<()> {
    let text = String::from_arg(caption, "caption")?;
    ruby().get_inner(&CAPTION).replace(RString::from_arg(caption, "caption")?)?;
    change_settings(|settings| settings.caption = text)
}

/// Without alpha: the screen is opaque.
fn bgcolor() -> Result<(u8, u8, u8)> {
    let [_, red, green, blue] = RenderTarget::screen().canvas()?.settings.background.argb();
    Ok((red, green, blue))
}

fn set_bgcolor(bgcolor: Color) -> Result<()> {
    RenderTarget::screen().canvas()?.settings.background = bgcolor.with_alpha(255);
    Ok(())
}

/// Nil or 0 is no limit.
fn set_fps(fps: Option<i32>) -> Result<()> {
    window().clock.fps = fps.unwrap_or(0).max(0) as u32;
    Ok(())
}

fn set_frameskip(frameskip: bool) -> Result<()> {
    window().clock.frameskip = frameskip;
    Ok(())
}

/// As in DXRuby, it is the Integer 0 until there is a measurement.
fn get_load() -> Result<Value> {
    let load = window().clock.readings().load;
    load.map_or(Ok(raw::small_integer(0)), make::value)
}

fn running_time() -> Result<f64> {
    let window = window();
    if !window.is_open() {
        return Err(Error::dxruby("running_time needs an open window"));
    }
    Ok(window.clock.readings().running_milliseconds)
}

fn get_screen_shot(this: Value, path: Path, format: Option<i32>) -> Result<Value> {
    let format = format_for(path, format)?;
    let size = window().sizes.scaled()?;
    path.save(&encode(graphics::image::Image::new(screen::shot(size)?).snapshot(), format, None)?)?;
    Ok(this)
}

fn load_icon(path: Path) -> Result<()> {
    let image = Origin::Path(path).picture()?;
    let rgba = pictures::to_rgba(image.view())?.into();
    let icon = Icon { rgba, size: [image.size().width.into(), image.size().height.into()] };
    change_settings(|settings| settings.icon = Some(icon))
}

fn modes() -> Result<(Mode, Vec<Mode>)> {
    frame::check_thread()?;
    Ok(window().desktop().modes()?)
}

fn get_current_mode() -> Result<RArray> {
    let (current, _) = modes()?;
    make::array(current)
}

fn get_screen_modes() -> Result<RArray> {
    let (_, all) = modes()?;
    make::array_of_made(all.into_iter().map(make::array))
}

pub fn init(ruby: &Ruby) -> Result<()> {
    let owner = ruby.get_inner(&MODULE).singleton_class()?;
    Lazy::force(&CAPTION, ruby);
    render_target::define_drawing(owner)?;
    methods!(owner, "get_screen_shot"(path, [format]) => get_screen_shot)?;
    functions!(owner,
        "x"() => || position(X),
        "y"() => || position(Y),
        "x="(x) => |x| set_position(X, "x", x),
        "y="(y) => |y| set_position(Y, "y", y),
        "caption"() => || calls::dup(self::ruby().get_inner(&CAPTION)),
        "caption="(caption) => set_caption,
        "bgcolor"() => bgcolor,
        "bgcolor="(bgcolor) => set_bgcolor,
        "full_screen?"() => || Ok(window().settings.full_screen),
        "windowed?"() => || Ok(!window().settings.full_screen),
        "full_screen="(flag) => |flag: bool| change_settings(|settings| settings.full_screen = flag),
        "windowed="(flag) => |flag: bool| change_settings(|settings| settings.full_screen = !flag),
        "created?"() => || Ok(window().is_open()),
        "closed?"() => || Ok(!window().is_open()),
        "active?"() => || Ok(input::controls().input.active),
        "hWnd"() => || Ok(window().desktop.as_ref().map_or(0, |desktop| desktop.native_handle())),
        "real_fps"() => || Ok(window().clock.readings().real_fps),
        "fps="(fps) => set_fps,
        "frameskip?"() => || Ok(window().clock.frameskip),
        "frameskip="(frameskip) => set_frameskip,
        "get_load"() => get_load,
        "running_time"() => running_time,
        "decide"() => || RenderTarget::screen().canvas().map(|mut canvas| canvas.decide()),
        "discard"() => || RenderTarget::screen().canvas().map(|mut canvas| canvas.discard()),
        "load_icon"(path) => load_icon,
        "get_current_mode"() => get_current_mode,
        "get_screen_modes"() => get_screen_modes,
        "test_device_lost"() => frame::test_device_lost,
    )?;
    size::init(owner)?;
    dialogs::init(owner)?;
    frame::init(ruby)
}
