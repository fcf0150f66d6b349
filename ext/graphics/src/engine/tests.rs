//! Finding a way to the window, with made-up adapters.

use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle};

use super::device::Opener;
use super::*;
use crate::testing::{Host, flat};
use crate::{Color, Size, Target};

const COLOR: Color = Color(0xff12_3456);

struct NoWindow;

impl HasWindowHandle for NoWindow {
    fn window_handle(&self) -> std::result::Result<raw_window_handle::WindowHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}

impl HasDisplayHandle for NoWindow {
    fn display_handle(&self) -> std::result::Result<DisplayHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}

#[derive(Clone, Copy)]
enum Flaw {
    None,
    RefusesPipelines,
    PresentsOnly(usize),
}

struct Adapter {
    name: &'static str,
    flaw: Flaw,
    presented: AtomicUsize,
}

impl Renderer for Adapter {
    fn adapter(&self) -> Option<&str> {
        Some(self.name)
    }

    fn render(&self, picture: &Picture, job: &Job, cancel: &Cancel) -> Result<Option<Tally>> {
        match self.flaw {
            Flaw::RefusesPipelines => Err(Error::Gpu("the shader does not compile".into())),
            _ => Cpu::new().render(picture, job, cancel),
        }
    }

    fn present(&self, _: &Picture, _: Arc<dyn WindowHandle>, _: Pacing) -> Result<bool> {
        let earlier = self.presented.fetch_add(1, Ordering::Relaxed);
        Ok(!matches!(self.flaw, Flaw::PresentsOnly(frames) if earlier >= frames))
    }
}

fn opener(adapters: &'static [(&'static str, Flaw)]) -> Opener {
    Box::new(|_, rejected| {
        let next = adapters.iter().find(|(name, _)| !rejected.iter().any(|other| other == name));
        let &(name, flaw) = next.ok_or(Error::NoAdapter("none was found".into()))?;
        Ok(Arc::new(Adapter { name, flaw, presented: 0.into() }))
    })
}

/// Takes three frames to a window as the binding does, and says how each got there.
fn frames(choice: RendererChoice, adapters: &'static [(&'static str, Flaw)]) -> Result<String> {
    let mut host = Host::new([flat(1, 1, COLOR)]);
    host.engine.device = DeviceSlot::with_opener(choice, opener(adapters));
    host.engine.note_window();
    let mut screen = Target::screen(Size::new(1, 1));
    let mut steps = Vec::new();
    for _ in 0..3 {
        host.draw(&mut screen, [0.0, 0.0], 0, 0.0);
        host.start_update(&mut screen, false);
        let way = loop {
            match host.engine.present(screen.picture(), Arc::new(NoWindow), Pacing::AtOnce) {
                Err(Error::DeviceLost) => {}
                Ok(Presented::NeedsNewWindow) => {
                    host.engine.release_window();
                    steps.push("(new window)".to_owned());
                }
                Ok(Presented::NeedsPixels) => break "pixels".to_owned(),
                Ok(Presented::Done) => break host.engine.device.current().unwrap().adapter().unwrap().to_owned(),
                Err(error) => return Err(error),
            }
        };
        steps.push(way);
        assert_eq!(host.pixels(&mut screen), [COLOR]);
    }
    assert_eq!(host.engine.device_losses(), 0);
    Ok(steps.join(" "))
}

const AUTO: RendererChoice = RendererChoice::Auto;
const GPU: RendererChoice = RendererChoice::Only(RendererKind::Gpu);

#[test]
fn auto_passes_over_an_adapter_that_refuses_work_or_cannot_present() {
    let adapters = &[("dx12", Flaw::RefusesPipelines), ("vulkan", Flaw::PresentsOnly(0)), ("gl", Flaw::None)];
    assert_eq!(frames(AUTO, adapters).unwrap(), "gl gl gl");
    assert_eq!(frames(AUTO, &adapters[..2]).unwrap(), "pixels pixels pixels");
    assert_eq!(frames(AUTO, &[]).unwrap(), "pixels pixels pixels");
}

#[test]
fn a_window_that_one_adapter_has_presented_to_is_replaced_for_any_other_way() {
    let adapters = &[("dx12", Flaw::PresentsOnly(1)), ("vulkan", Flaw::PresentsOnly(1))];
    assert_eq!(frames(AUTO, adapters).unwrap(), "dx12 (new window) vulkan (new window) pixels");
}

#[test]
fn gpu_reads_frames_back_from_a_failing_surface_and_reports_refused_work() {
    let adapters = &[("dx12", Flaw::PresentsOnly(1)), ("vulkan", Flaw::None)];
    assert_eq!(frames(GPU, adapters).unwrap(), "dx12 (new window) pixels pixels");
    assert!(matches!(frames(GPU, &[("dx12", Flaw::RefusesPipelines)]), Err(Error::Gpu(_))));
}

#[test]
fn a_full_screen_follows_a_display_that_can_keep_up() {
    for (fps, hertz) in [(60, 60), (60, 59), (60, 144), (30, 60)] {
        assert_eq!(Pacing::for_full_screen(fps, hertz), Pacing::WithDisplay);
    }
    for (fps, hertz) in [(0, 60), (120, 60), (60, 50)] {
        assert_eq!(Pacing::for_full_screen(fps, hertz), Pacing::AtOnce);
    }
}
