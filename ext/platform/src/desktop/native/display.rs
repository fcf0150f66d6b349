//! The connection to the display: winit's event loop, and the messages that come from it.
//!
//! Ruby's loop drives a game, so events are pumped, not waited for. Windows, though, does not return from a pump while
//! the user holds the title bar, a border or the window's menu. There the event loop has a thread of its own, as in
//! DXRuby. Either way its events arrive through one channel, and the game reads them when it chooses.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::ThreadId;
use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{Window, WindowAttributes, WindowId};

use super::shared_window::SharedWindow;
use super::system::{self, Family, System};
use crate::{Error, Result, WindowHandle};

pub enum Message {
    Window(WindowId, WindowEvent),
    /// Button 4 or 5 of an X11 mouse, which is a wheel.
    WheelButton {
        is_pressed: bool,
    },
}

/// Work for the event loop's thread.
type Task = Box<dyn FnOnce(&ActiveEventLoop) + Send>;

enum Runner {
    Pumped(Box<EventLoop<Task>>, Forwarder),
    OnOwnThread(EventLoopProxy<Task>),
    /// The connection has ended.
    Lost,
}

/// winit can make an event loop only once, so this lasts from the first window on.
pub struct Display {
    runner: Runner,
    messages: Receiver<Message>,
    pub system: Box<dyn System>,
    process: fork::Process,
    thread: ThreadId,
}

impl Display {
    /// The error is the cause.
    pub fn connect() -> std::result::Result<Self, String> {
        let (sender, messages) = mpsc::channel();
        let (runner, system) = if Family::CURRENT == Family::Windows {
            start_own_thread(Forwarder(sender))?
        } else {
            let (event_loop, system) = new_event_loop()?;
            (Runner::Pumped(Box::new(event_loop), Forwarder(sender)), system)
        };
        let process = fork::Process::current();
        Ok(Self { runner, messages, system, process, thread: std::thread::current().id() })
    }

    pub fn check_caller(&self) -> Result<()> {
        if !self.process.is_current() {
            return Err(Error::Forked);
        }
        if Family::CURRENT == Family::MacOs && self.thread != std::thread::current().id() {
            return Err(Error::WrongThread("the main thread"));
        }
        Ok(())
    }

    /// As of the last `pump`. winit would panic at any further use.
    pub fn is_lost(&self) -> bool {
        matches!(self.runner, Runner::Lost)
    }

    pub fn is_usable(&self) -> bool {
        self.process.is_current() && !self.is_lost()
    }

    /// Hands over the messages that are waiting.
    pub fn pump(&mut self, mut receive: impl FnMut(Message, &dyn System)) {
        if !self.system.is_connected() {
            // Dropping it would make more calls on the broken connection.
            std::mem::forget(std::mem::replace(&mut self.runner, Runner::Lost));
        }
        if let Runner::Pumped(event_loop, forwarder) = &mut self.runner
            && let PumpStatus::Exit(_) = event_loop.pump_app_events(Some(Duration::ZERO), forwarder)
        {
            // On Wayland a thread of winit's prints errors without pause until the loop is dropped.
            self.runner = Runner::Lost;
        }
        loop {
            match self.messages.try_recv() {
                Ok(message) => receive(message, &*self.system),
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => return self.runner = Runner::Lost,
            }
        }
    }

    pub fn create_window(&self, attributes: WindowAttributes) -> Result<WindowHandle> {
        let window = match &self.runner {
            // Its replacement works only inside a callback, which a loop that Ruby drives is not in.
            #[expect(deprecated)]
            Runner::Pumped(event_loop, _) => event_loop.create_window(attributes),
            Runner::OnOwnThread(proxy) => {
                let (reply, answer) = mpsc::channel();
                post(proxy, move |event_loop| drop(reply.send(event_loop.create_window(attributes))));
                answer.recv().map_err(|_| Error::DisplayLost)?
            }
            Runner::Lost => return Err(Error::DisplayLost),
        };
        Ok(Arc::new(SharedWindow(window.map_err(Error::window)?)))
    }

    /// Changes are made in order, on the window's own thread, and are not waited for.
    pub fn change(&self, window: &WindowHandle, change: impl FnOnce(&Window) + Send + 'static) {
        match &self.runner {
            Runner::Pumped(..) => change(window),
            Runner::OnOwnThread(proxy) => {
                let window = window.clone();
                post(proxy, move |_| change(&window));
            }
            Runner::Lost => {}
        }
    }
}

/// If the thread has ended, the next pump finds that out.
fn post(proxy: &EventLoopProxy<Task>, task: impl FnOnce(&ActiveEventLoop) + Send + 'static) {
    let _ = proxy.send_event(Box::new(task));
}

fn start_own_thread(mut forwarder: Forwarder) -> std::result::Result<(Runner, Box<dyn System>), String> {
    let (reply, answer) = mpsc::channel();
    let run = move || match new_event_loop() {
        Ok((event_loop, system)) => {
            let _ = reply.send(Ok((event_loop.create_proxy(), system)));
            let _ = event_loop.run_app(&mut forwarder);
        }
        Err(cause) => drop(reply.send(Err(cause))),
    };
    std::thread::Builder::new().name("window".into()).spawn(run).map_err(|error| error.to_string())?;
    let (proxy, system) = answer.recv().map_err(|error| error.to_string())??;
    Ok((Runner::OnOwnThread(proxy), system))
}

fn new_event_loop() -> std::result::Result<(EventLoop<Task>, Box<dyn System>), String> {
    let mut builder = EventLoop::with_user_event();
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    // This covers Wayland too.
    #[cfg(all(unix, not(target_os = "macos")))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    // winit starts its message with the place in its own source.
    let event_loop =
        builder.build().map_err(|error| error.to_string().splitn(2, ": ").last().unwrap_or_default().to_owned())?;
    let system = system::connect(&event_loop).map_err(|error| error.to_string())?;
    Ok((event_loop, system))
}

struct Forwarder(Sender<Message>);

impl ApplicationHandler<Task> for Forwarder {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, task: Task) {
        task(event_loop);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Family::Unix, DeviceEvent::Button { button: 4 | 5, state }) = (Family::CURRENT, event) {
            let _ = self.0.send(Message::WheelButton { is_pressed: state.is_pressed() });
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let _ = self.0.send(Message::Window(window, event));
    }
}
