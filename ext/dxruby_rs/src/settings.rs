//! The `DXRUBY_` variables of the environment. Ruby asks for them through the private `DXRubyRS::Settings`.
//!
//! Each is read once, when it is first needed, so a program can still set one after `require`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use graphics::{RendererChoice, RendererKind};
use magnus::{Module, Object, Ruby};

use crate::ruby::{Result, functions};

pub static IS_HEADLESS: LazyLock<bool> = LazyLock::new(|| is_on("DXRUBY_HEADLESS"));
static SOUND_FONT: LazyLock<Option<OsString>> = LazyLock::new(|| value_of("DXRUBY_SOUNDFONT"));
/// The WAV file that takes the mix in place of the speaker.
pub static MIX_FILE: LazyLock<Option<PathBuf>> = LazyLock::new(|| value_of("DXRUBY_AUDIO").map(PathBuf::from));
/// The error is the value, if it names no renderer.
pub static RENDERER: LazyLock<std::result::Result<RendererChoice, String>> = LazyLock::new(|| {
    match value_of("DXRUBY_RENDERER").unwrap_or_default().to_string_lossy().trim().to_ascii_lowercase().as_str() {
        "" | "auto" => Ok(RendererChoice::Auto),
        "gpu" => Ok(RendererChoice::Only(RendererKind::Gpu)),
        "cpu" => Ok(RendererChoice::Only(RendererKind::Cpu)),
        other => Err(other.into()),
    }
});
static TRACKS_MEMORY: LazyLock<bool> = LazyLock::new(|| is_on("DXRUBY_TRACK_MEMORY"));

/// An empty value counts as none.
fn value_of(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn is_on(name: &str) -> bool {
    value_of(name).is_some_and(|value| value != "0")
}

/// Call it before a graphics driver may load.
///
/// Mesa's Vulkan layer that orders the adapters looks for Wayland, which prints an error outside a
/// desktop session. wgpu orders them itself, so there the layer is left out, unless the user steers it.
pub fn quieten_drivers() {
    const REASONS_TO_LEAVE_IT: [&str; 4] = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME", "NODEVICE_SELECT"];
    if cfg!(target_os = "linux") && REASONS_TO_LEAVE_IT.into_iter().all(|name| value_of(name).is_none()) {
        // SAFETY: this holds the GVL, as Ruby's own `ENV[]=` does, and no driver's thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

pub fn init(ruby: &Ruby) -> Result<()> {
    audio::choose_sound_font(&SOUND_FONT);
    functions!(ruby.define_module("DXRubyRS")?.define_module("Settings")?.singleton_class()?,
        "headless?"() => || Ok(*IS_HEADLESS),
        "auto_renderer?"() => || Ok(*RENDERER == Ok(RendererChoice::Auto)),
        "track_memory?"() => || Ok(*TRACKS_MEMORY),
    )
}
