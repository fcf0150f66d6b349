//! The desktop of Linux, Windows and macOS, through winit.

mod appearance;
mod clipboard;
mod dialog;
mod display;
mod events;
mod ime;
mod keyboard;
mod keymap;
mod modes;
mod pad_reader;
mod shared_window;
mod sizing;
mod system;

use std::num::NonZeroU32;
use std::path::PathBuf;

use winit::dpi::{LogicalPosition, LogicalSize, PhysicalPosition, PhysicalSize};
use winit::window::Window;

use super::{Desktop, Dialog, DialogKind, Mode, WindowHandle, WindowSettings};
use crate::input::{PADS, Pad, Snapshot};
use crate::{Error, Result, Viewport};
use appearance::{apply, buttons, title};
use clipboard::Clipboard;
use display::{Display, Message};
use events::Events;
use ime::CaretArea;
use pad_reader::PadReader;
pub use pad_reader::check_pads;
pub use shared_window::SharedWindow;
use sizing::Sizing;
use system::{Family, System};

#[derive(Default)]
pub struct NativeDesktop {
    settings: WindowSettings,
    /// The failure too is kept, since there is no second try.
    display: Option<std::result::Result<Display, String>>,
    /// Whether a snapshot has asked the game to close because the display has gone.
    has_told_of_loss: bool,
    is_open: bool,
    /// Made only when pixels come from main memory.
    buffer: Option<softbuffer::Surface<WindowHandle, WindowHandle>>,
    window: Option<WindowHandle>,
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
        if *settings != self.settings {
            let old = std::mem::replace(&mut self.settings, settings.clone());
            let new = settings.clone();
            self.change_window(move |window| apply(window, &old, &new));
        }
        if is_being_fixed || (was_full_screen && !settings.full_screen) {
            self.request_size(self.windowed_size);
        }
    }

    fn open(&mut self) -> Result<()> {
        let window = self.create_window(true)?;
        let mouse = self.events.input.mouse;
        self.events = Events::default();
        self.events.sizing = Sizing::of(&window);
        self.windowed_size = self.settings.size;
        self.events.input.mouse = mouse;
        self.window = Some(window);
        self.is_open = true;
        let as_made = WindowSettings { resizable: self.settings.resizable, ..WindowSettings::default() };
        let settings = self.settings.clone();
        self.change_window(move |window| apply(window, &as_made, &settings));
        self.pump()
    }

    fn close(&mut self) -> Result<()> {
        self.is_open = false;
        if self.window.is_none() {
            return Ok(());
        }
        connected(&mut self.display)?;
        self.buffer = None;
        self.window = None;
        // The system takes the window down only when its events are next read.
        self.pump_display()
    }

    fn is_open(&self) -> bool {
        self.is_open
    }

    fn needs_main_thread(&self) -> bool {
        Family::CURRENT == Family::MacOs
    }

    fn native_handle(&self) -> u64 {
        self.window.as_ref().map_or(0, |window| window.id().into())
    }

    fn modes(&mut self) -> Result<(Mode, Vec<Mode>)> {
        match self.own_window() {
            Some(window) => Ok(modes::around(window, true)),
            None => Ok(modes::around(&*self.create_window(false)?, false)),
        }
    }

    fn request_size(&mut self, size: [f64; 2]) {
        self.windowed_size = size;
        if !self.settings.full_screen {
            self.events.sizing.note_request(size);
            self.change_window(move |window| _ = window.request_inner_size(LogicalSize::<f64>::from(size)));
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
        if self.window.is_none() {
            return Ok(());
        }
        // A game that does not heed that request would otherwise run on for ever, unseen.
        if self.has_told_of_loss {
            return Err(Error::DisplayLost);
        }
        self.pump_display()?;
        self.catch_up();
        self.place_candidates();
        Ok(())
    }

    fn sample(&mut self) -> Snapshot {
        if !self.events.is_pointer_inside {
            let outside = self.own_window().zip(self.system()).and_then(|(window, system)| system.pointer(window));
            self.events.pointer = outside.or(self.events.pointer);
        }
        if let Some((pointer, viewport)) = self.events.pointer.zip(self.viewport()) {
            self.events.input.mouse = viewport.to_logical(pointer);
        }
        let mut snapshot = self.events.input.clone();
        self.events.input.begin_frame();
        // Pads are heard by every program at once, so an inactive window must ignore them itself.
        snapshot.pads = self.pads().map(|pad| if snapshot.active { pad } else { pad.at_rest() });
        snapshot.window = self.resized_to();
        self.has_told_of_loss = matches!(&self.display, Some(Ok(display)) if display.is_lost());
        snapshot.close_requested |= self.has_told_of_loss;
        snapshot
    }

    fn pads(&mut self) -> [Pad; PADS] {
        self.pad_reader.get_or_insert_with(|| PadReader::load(&self.libraries)).read()
    }

    fn take_warning(&mut self) -> Option<String> {
        self.pad_reader.as_mut()?.take_warning()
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
        // winit must be the one that launches the application. If that fails, the next window will say so.
        if Family::CURRENT == Family::MacOs {
            let _ = self.pump_display();
        }
        self.events.give_way_to_dialog();
        dialog::show(title, kind, self.own_window().cloned())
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

    fn usable_display(&self) -> Option<&Display> {
        self.display.as_ref()?.as_ref().ok().filter(|display| display.is_usable())
    }

    fn system(&self) -> Option<&dyn System> {
        self.usable_display().map(|display| &*display.system)
    }

    fn is_x11(&self) -> bool {
        self.system().is_some_and(System::is_x11)
    }

    fn own_window(&self) -> Option<&WindowHandle> {
        self.usable_display().and(self.window.as_ref())
    }

    fn change_window(&self, change: impl FnOnce(&Window) + Send + 'static) {
        if let Some((display, window)) = self.usable_display().zip(self.window.as_ref()) {
            display.change(window, change);
        }
    }

    /// X11 reports every change, and there each question would be a round trip.
    fn catch_up(&mut self) {
        if let Some(window) = self.own_window().filter(|_| !self.is_x11() && !self.events.is_destroyed).cloned() {
            self.events.catch_up(window.inner_size(), window.scale_factor(), window.has_focus());
        }
    }

    fn place_candidates(&mut self) {
        let Some(viewport) = self.viewport().filter(|_| self.settings.ime) else { return };
        let news = self.events.candidates.news(self.settings.caret, self.settings.framing.picture, &viewport);
        let Some(CaretArea { top_left: [x, top], height }) = news else { return };
        // X11 takes only a point, under which the candidates go.
        let position = PhysicalPosition::new(x, if self.is_x11() { top + height } else { top });
        self.change_window(move |window| window.set_ime_cursor_area(position, PhysicalSize::new(1.0, height)));
    }

    fn create_window(&mut self, visible: bool) -> Result<WindowHandle> {
        let settings = &self.settings;
        let mut attributes = Window::default_attributes()
            .with_title(title(settings))
            .with_inner_size(LogicalSize::<f64>::from(settings.size))
            .with_resizable(settings.resizable)
            .with_enabled_buttons(buttons(settings))
            .with_visible(visible);
        attributes.position = settings.position.map(|position| LogicalPosition::<i32>::from(position).into());
        self.pump_display()?;
        connected(&mut self.display)?.create_window(attributes)
    }

    fn pump_display(&mut self) -> Result<()> {
        let display = connected(&mut self.display)?;
        display.pump(|message, system| match (message, &self.window) {
            (Message::Window(id, event), Some(window)) if id == window.id() => {
                self.events.receive(event, || system.layout(window));
            }
            // It is a late event of a window that has been closed.
            (Message::Window(..), _) => {}
            (Message::WheelButton { is_pressed }, _) => self.events.is_wheel_button_lifting = !is_pressed,
        });
        self.events.input.close_requested |= display.system.take_quit_request();
        Ok(())
    }
}

fn connected(display: &mut Option<std::result::Result<Display, String>>) -> Result<&mut Display> {
    let display = display.get_or_insert_with(Display::connect).as_mut();
    let display = display.map_err(|cause| Error::NoDisplay(cause.clone()))?;
    display.check_caller()?;
    Ok(display)
}
