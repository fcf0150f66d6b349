//! The desktop of Linux, Windows and macOS, through winit. Ruby's loop drives it, so events are pumped, not waited for.

mod appearance;
mod clipboard;
mod dialog;
mod events;
mod keymap;
mod pad_reader;
mod sizing;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::ThreadId;
use std::time::Duration;

use winit::dpi::{LogicalPosition, LogicalSize, PhysicalPosition};
use winit::event_loop::EventLoop;
use winit::monitor::MonitorHandle;
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::Window;

use super::{Desktop, Dialog, DialogKind, Mode, NOMINAL_MODE, WindowHandle, WindowSettings};
use crate::input::{PADS, Pad, Snapshot};
use crate::{Error, Result, Viewport};
use appearance::{apply, buttons, title};
use clipboard::Clipboard;
use events::Events;
use pad_reader::PadReader;
use sizing::Sizing;

/// winit can make an event loop only once, so this lasts from the first window on.
struct Display {
    event_loop: EventLoop<()>,
    process: fork::Process,
    thread: ThreadId,
}

#[derive(Default)]
pub struct NativeDesktop {
    settings: WindowSettings,
    /// The failure too is kept, since there is no second try.
    display: Option<std::result::Result<Display, String>>,
    is_open: bool,
    /// Made only when pixels come from main memory.
    buffer: Option<softbuffer::Surface<Arc<Window>, Arc<Window>>>,
    window: Option<Arc<Window>>,
    events: Events,
    /// The logical size to go back to from full screen.
    windowed_size: [f64; 2],
    clipboard: Clipboard,
    libraries: PathBuf,
    /// Loaded on first use.
    pad_reader: Option<PadReader>,
}

impl Desktop for NativeDesktop {
    fn configure(&mut self, settings: &WindowSettings) {
        let was_full_screen = self.settings.full_screen;
        // Fixing the size pins the window where it is, even with another size on its way.
        let is_being_fixed = self.settings.resizable && !settings.resizable;
        if !was_full_screen {
            self.windowed_size = self.resized_to().map_or(self.settings.size, |size| size.map(f64::from));
        }
        self.own_window().inspect(|window| apply(window, &self.settings, settings));
        self.settings.clone_from(settings);
        if is_being_fixed || (was_full_screen && !settings.full_screen) {
            self.request_size(self.windowed_size);
        }
    }

    fn open(&mut self) -> Result<()> {
        let window = self.create_window(true)?;
        let mouse = self.events.input.mouse;
        self.events = Events::default();
        self.events.window = Some(window.id());
        self.events.sizing = Sizing::of(&window);
        self.windowed_size = self.settings.size;
        self.events.input.mouse = mouse;
        self.window = Some(Arc::new(window));
        self.is_open = true;
        self.pump()
    }

    fn close(&mut self) -> Result<()> {
        self.is_open = false;
        if self.window.is_none() {
            return Ok(());
        }
        self.display()?;
        self.buffer = None;
        self.window = None;
        self.events.window = None;
        // The system takes the window down only when its events are next read.
        self.pump_display()
    }

    fn is_open(&self) -> bool {
        self.is_open
    }

    fn needs_main_thread(&self) -> bool {
        cfg!(target_os = "macos")
    }

    fn native_handle(&self) -> u64 {
        self.window.as_ref().map_or(0, |window| window.id().into())
    }

    fn modes(&mut self) -> Result<(Mode, Vec<Mode>)> {
        let monitor = match self.own_window() {
            Some(window) => monitor_of(window),
            None => monitor_of(&self.create_window(false)?),
        };
        let Some(monitor) = monitor else { return Ok((NOMINAL_MODE, vec![NOMINAL_MODE])) };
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

    fn request_size(&mut self, size: [f64; 2]) {
        self.windowed_size = size;
        if let Some(window) = self.own_window().filter(|_| !self.settings.full_screen).cloned() {
            self.events.sizing.request(&window, size);
        }
    }

    fn resized_to(&self) -> Option<[u32; 2]> {
        self.own_window().and_then(|_| self.events.sizing.other_than(self.settings.size))
    }

    fn visible_window(&self) -> Option<(WindowHandle, Viewport)> {
        self.own_window().filter(|_| !self.events.occluded).cloned().zip(self.viewport())
    }

    fn show_pixels(&mut self, pixels: &[u32], size: [u32; 2]) -> Result<()> {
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

    fn pump(&mut self) -> Result<()> {
        if self.window.is_some() { self.pump_display() } else { Ok(()) }
    }

    fn sample(&mut self) -> Snapshot {
        if let Some((pointer, viewport)) = self.events.pointer.zip(self.viewport()) {
            self.events.input.mouse = viewport.to_logical(pointer);
        }
        let mut snapshot = self.events.input.clone();
        self.events.input.begin_frame();
        // Pads are heard by every program at once, so an inactive window must ignore them itself.
        snapshot.pads = self.pads().map(|pad| if snapshot.active { pad } else { pad.at_rest() });
        snapshot.window = self.resized_to();
        snapshot
    }

    fn pads(&mut self) -> [Pad; PADS] {
        self.pad_reader.get_or_insert_with(|| PadReader::load(&self.libraries)).read()
    }

    fn move_pointer(&mut self, to: [i32; 2]) {
        self.events.input.mouse = to;
        self.events.pointer = None;
        if let Some((window, viewport)) = self.own_window().zip(self.viewport()) {
            // Wayland lets no program move the pointer.
            let _ = window.set_cursor_position(PhysicalPosition::<f64>::from(viewport.to_physical(to)));
        }
    }

    fn show_dialog(&mut self, title: &str, kind: DialogKind) -> Dialog {
        dialog::show(title, kind)
    }

    fn clipboard(&mut self) -> Result<String> {
        self.clipboard.text()
    }

    fn set_clipboard(&mut self, text: &str) -> Result<()> {
        self.clipboard.set_text(text)
    }

    fn release_clipboard(&mut self) {
        self.clipboard.release();
    }
}

impl NativeDesktop {
    /// `libraries` is the folder of the pad library. Nothing connects to the display yet.
    pub fn new(libraries: PathBuf) -> Self {
        Self { libraries, ..Self::default() }
    }

    fn viewport(&self) -> Option<Viewport> {
        let size = self.own_window().map(|_| self.events.sizing.physical())?;
        let has_area = !size.contains(&0) && !self.events.is_minimised && !self.events.is_destroyed;
        has_area.then(|| Viewport::new(size, &self.settings.framing))
    }

    fn own_window(&self) -> Option<&Arc<Window>> {
        self.window.as_ref().filter(|_| matches!(&self.display, Some(Ok(display)) if display.process.is_current()))
    }

    fn create_window(&mut self, visible: bool) -> Result<Window> {
        let settings = self.settings.clone();
        let mut attributes = Window::default_attributes()
            .with_title(title(&settings))
            .with_inner_size(LogicalSize::<f64>::from(settings.size))
            .with_resizable(settings.resizable)
            .with_enabled_buttons(buttons(&settings))
            .with_visible(visible);
        attributes.position = settings.position.map(|position| LogicalPosition::<i32>::from(position).into());
        self.pump_display()?;
        // Its replacement works only inside a callback, which a loop that Ruby drives is not in.
        #[expect(deprecated)]
        let window = self.display()?.event_loop.create_window(attributes).map_err(Error::window)?;
        if visible {
            apply(&window, &WindowSettings { resizable: settings.resizable, ..WindowSettings::default() }, &settings);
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
        let connect =
            || new_event_loop().map(|event_loop| Display { event_loop, process: fork::Process::current(), thread });
        match self.display.get_or_insert_with(connect) {
            Err(cause) => Err(Error::NoDisplay(cause.clone())),
            Ok(display) if !display.process.is_current() => Err(Error::Forked),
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
