//! The one window, on a display or headless.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::thread::ThreadId;
use std::time::Duration;

use winit::dpi::{LogicalPosition, LogicalSize, PhysicalPosition};
use winit::event_loop::EventLoop;
use winit::monitor::MonitorHandle;
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{CursorIcon, Fullscreen, Window, WindowButtons};

use crate::events::Events;
use crate::input::Snapshot;
use crate::{Error, Result, Viewport};

/// Width, height and refresh rate.
pub type Mode = [u32; 3];
const HEADLESS_MODE: Mode = [1920, 1080, 60];

#[derive(Clone, PartialEq)]
pub struct Icon {
    pub rgba: Vec<u8>,
    pub size: [u32; 2],
}

/// What the program wants of the window, open or not.
#[derive(Clone, PartialEq)]
pub struct WindowSettings {
    pub caption: String,
    /// In logical pixels.
    pub size: [f64; 2],
    pub position: Option<[i32; 2]>,
    pub full_screen: bool,
    pub icon: Option<Icon>,
    /// One of Windows' `IDC_` numbers.
    pub cursor: i32,
    pub cursor_visible: bool,
    pub ime: bool,
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            caption: "DXRuby Application".into(),
            size: [640.0, 480.0],
            position: None,
            full_screen: false,
            icon: None,
            cursor: 0,
            cursor_visible: true,
            ime: false,
        }
    }
}

/// winit can make an event loop only once, so this lasts from the first window on.
struct Display {
    event_loop: EventLoop<()>,
    process: u32,
    thread: ThreadId,
}

#[derive(Default)]
pub struct Desktop {
    settings: WindowSettings,
    /// The failure too is kept, since there is no second try.
    display: Option<std::result::Result<Display, String>>,
    open: bool,
    /// Made only when pixels come from main memory.
    buffer: Option<softbuffer::Surface<Arc<Window>, Arc<Window>>>,
    window: Option<Arc<Window>>,
    events: Events,
}

impl Desktop {
    pub fn is_headless() -> bool {
        std::env::var_os("DXRUBY_HEADLESS").is_some_and(|value| !value.is_empty() && value != "0")
    }

    pub fn is_open(&self) -> bool {
        self.open
    }

    pub fn settings(&self) -> &WindowSettings {
        &self.settings
    }

    pub fn change(&mut self, change: impl FnOnce(&mut WindowSettings)) {
        let old = self.settings.clone();
        change(&mut self.settings);
        if let Some(size) = self.own_window().and_then(|window| apply(window, &old, &self.settings)) {
            self.events.size = size;
        }
    }

    pub fn open(&mut self) -> Result<()> {
        let window = if Self::is_headless() { None } else { Some(self.create_window(true)?) };
        let mouse = self.events.input.mouse;
        self.events = Events::default();
        (self.events.window, self.events.input.mouse) = (window.as_ref().map(Window::id), mouse);
        self.events.size = window.as_ref().map_or([0, 0], |window| window.inner_size().into());
        self.events.input.active = window.is_none();
        (self.window, self.open) = (window.map(Arc::new), true);
        self.pump()
    }

    pub fn close(&mut self) -> Result<()> {
        self.open = false;
        if self.window.is_none() {
            return Ok(());
        }
        self.display()?;
        (self.buffer, self.window, self.events.window) = (None, None, None);
        // The system takes the window down only when its events are next read.
        self.pump_display()
    }

    /// Handles waiting events, which go into the next `sample`.
    pub fn pump(&mut self) -> Result<()> {
        if self.window.is_some() { self.pump_display() } else { Ok(()) }
    }

    /// The input since the last call, without the pads.
    pub fn sample(&mut self) -> Result<Snapshot> {
        self.pump()?;
        if let Some((pointer, viewport)) = self.events.pointer.zip(self.viewport()) {
            self.events.input.mouse = viewport.to_logical(pointer);
        }
        let snapshot = self.events.input.clone();
        self.events.input.begin_frame();
        Ok(snapshot)
    }

    pub fn move_pointer(&mut self, to: [i32; 2]) {
        (self.events.input.mouse, self.events.pointer) = (to, None);
        if let Some((window, viewport)) = self.own_window().zip(self.viewport()) {
            // Wayland lets no program move the pointer.
            let _ = window.set_cursor_position(PhysicalPosition::<f64>::from(viewport.to_physical(to)));
        }
    }

    /// The window and its layout, unless there is nothing to draw to at present.
    pub fn visible_window(&self) -> Option<(Arc<Window>, Viewport)> {
        self.own_window().filter(|_| !self.events.occluded).cloned().zip(self.viewport())
    }

    /// Shows `0xAARRGGBB` pixels of the window's size.
    pub fn show_pixels(&mut self, pixels: &[u32], size: [u32; 2]) -> Result<()> {
        let (Some(window), [Some(width), Some(height)]) = (&self.window, size.map(NonZeroU32::new)) else {
            return Ok(());
        };
        let surface = match &mut self.buffer {
            Some(surface) => surface,
            none => {
                let context = softbuffer::Context::new(window.clone()).map_err(Error::window)?;
                none.insert(softbuffer::Surface::new(&context, window.clone()).map_err(Error::window)?)
            }
        };
        let shown = surface.resize(width, height).and_then(|()| {
            let mut buffer = surface.buffer_mut()?;
            // Some compositors copy the unused byte into their screen shots as alpha.
            buffer.iter_mut().zip(pixels).for_each(|(to, from)| *to = from | 0xff00_0000);
            buffer.present()
        });
        // A lost surface costs this frame, and is made anew for the next.
        if shown.is_err() {
            self.buffer = None;
        }
        Ok(())
    }

    /// The system's number for the window, where it has one.
    pub fn native_handle(&self) -> u64 {
        self.window.as_ref().map_or(0, |window| window.id().into())
    }

    /// The current mode of the window's display, and all that it offers.
    pub fn modes(&mut self) -> Result<(Mode, Vec<Mode>)> {
        let monitor = match self.own_window() {
            _ if Self::is_headless() => None,
            Some(window) => monitor_of(window),
            None => monitor_of(&self.create_window(false)?),
        };
        let Some(monitor) = monitor else { return Ok((HEADLESS_MODE, vec![HEADLESS_MODE])) };
        let mode =
            |size: winit::dpi::PhysicalSize<u32>, millihertz: u32| [size.width, size.height, (millihertz + 500) / 1000];
        let current =
            mode(monitor.size(), monitor.refresh_rate_millihertz().filter(|&rate| rate > 0).unwrap_or(60_000));
        let mut modes: Vec<_> = monitor
            .video_modes()
            .map(|video| mode(video.size(), video.refresh_rate_millihertz()))
            .chain([current])
            .collect();
        modes.sort_unstable();
        modes.dedup();
        Ok((current, modes))
    }

    fn viewport(&self) -> Option<Viewport> {
        let size = self.own_window().map(|_| self.events.size)?;
        (!size.contains(&0)).then(|| Viewport::new(size, self.settings.size))
    }

    fn own_window(&self) -> Option<&Arc<Window>> {
        self.window
            .as_ref()
            .filter(|_| matches!(&self.display, Some(Ok(display)) if display.process == std::process::id()))
    }

    fn create_window(&mut self, visible: bool) -> Result<Window> {
        let settings = self.settings.clone();
        let mut attributes = Window::default_attributes()
            .with_title(title(&settings))
            .with_inner_size(LogicalSize::<f64>::from(settings.size))
            .with_resizable(false)
            .with_enabled_buttons(WindowButtons::CLOSE | WindowButtons::MINIMIZE)
            .with_visible(visible);
        attributes.position = settings.position.map(|position| LogicalPosition::<i32>::from(position).into());
        self.pump_display()?;
        // Its replacement works only inside a callback, which a loop that Ruby drives is not in.
        #[expect(deprecated)]
        let window = self.display()?.event_loop.create_window(attributes).map_err(Error::window)?;
        if visible {
            apply(&window, &WindowSettings { size: settings.size, ..WindowSettings::default() }, &settings);
        }
        Ok(window)
    }

    fn pump_display(&mut self) -> Result<()> {
        let mut events = std::mem::take(&mut self.events);
        let status =
            self.display().map(|display| display.event_loop.pump_app_events(Some(Duration::ZERO), &mut events));
        self.events = events;
        // The connection to the display has ended.
        self.events.input.close_requested |= matches!(status?, PumpStatus::Exit(_));
        Ok(())
    }

    fn display(&mut self) -> Result<&mut Display> {
        let thread = std::thread::current().id();
        let connect = || new_event_loop().map(|event_loop| Display { event_loop, process: std::process::id(), thread });
        match self.display.get_or_insert_with(connect) {
            Err(cause) => Err(Error::NoDisplay(cause.clone())),
            Ok(display) if display.process != std::process::id() => Err(Error::Forked),
            Ok(display) if cfg!(any(windows, target_os = "macos")) && display.thread != thread => {
                Err(Error::WrongThread("the thread that first opened it"))
            }
            Ok(display) => Ok(display),
        }
    }
}

fn new_event_loop() -> std::result::Result<EventLoop<()>, String> {
    let mut builder = EventLoop::builder();
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    // This covers Wayland too.
    #[cfg(all(unix, not(target_os = "macos")))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    // winit starts its message with the place in its own source.
    builder.build().map_err(|error| error.to_string().splitn(2, ": ").last().unwrap_or_default().to_owned())
}

fn monitor_of(window: &Window) -> Option<MonitorHandle> {
    window.current_monitor().or_else(|| window.primary_monitor()).or_else(|| window.available_monitors().next())
}

/// A NUL or an enormous title would break the connection to the display.
fn title(settings: &WindowSettings) -> String {
    settings.caption.chars().filter(|&character| character != '\0').take(512).collect()
}

/// Returns the window's new size if that changed at once, with no event to say so.
fn apply(window: &Window, old: &WindowSettings, new: &WindowSettings) -> Option<[u32; 2]> {
    if new.caption != old.caption {
        window.set_title(&title(new));
    }
    if new.full_screen != old.full_screen {
        // Window managers refuse full screen to a window of fixed size.
        window.set_resizable(true);
        window.set_min_inner_size(None::<LogicalSize<f64>>);
        window.set_max_inner_size(None::<LogicalSize<f64>>);
        window.set_fullscreen(new.full_screen.then_some(Fullscreen::Borderless(None)));
    }
    if new.icon != old.icon {
        window.set_window_icon(
            new.icon
                .clone()
                .and_then(|Icon { rgba, size }| winit::window::Icon::from_rgba(rgba, size[0], size[1]).ok()),
        );
    }
    if new.cursor != old.cursor {
        window.set_cursor(cursor_icon(new.cursor));
    }
    if new.cursor_visible != old.cursor_visible {
        window.set_cursor_visible(new.cursor_visible);
    }
    if new.ime != old.ime {
        window.set_ime_allowed(new.ime);
    }
    let resized = !new.full_screen && (new.size != old.size || old.full_screen);
    if resized {
        window.set_resizable(false);
    }
    resized.then(|| window.request_inner_size(LogicalSize::<f64>::from(new.size)))?.map(Into::into)
}

fn cursor_icon(windows_number: i32) -> CursorIcon {
    match windows_number {
        32513 => CursorIcon::Text,
        32514 => CursorIcon::Wait,
        32515 => CursorIcon::Crosshair,
        32516 => CursorIcon::NResize,
        32640 | 32646 => CursorIcon::Move,
        32642 => CursorIcon::NwseResize,
        32643 => CursorIcon::NeswResize,
        32644 => CursorIcon::EwResize,
        32645 => CursorIcon::NsResize,
        32648 => CursorIcon::NotAllowed,
        32649 => CursorIcon::Pointer,
        32650 => CursorIcon::Progress,
        32651 => CursorIcon::Help,
        _ => CursorIcon::Default,
    }
}
