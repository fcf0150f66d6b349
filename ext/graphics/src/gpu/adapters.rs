//! The order in which adapters are tried.
//!
//! A back end is loaded only when those before it have nothing that works, since each takes time to start and any driver
//! can crash. Within one, the integrated GPU comes first: it is ample for 2D, and spares a laptop's battery.

use wgpu::{Backend, Backends, DeviceType, PowerPreference};

use crate::{Error, Result};

/// Each system has some of these. On Windows, Intel's Vulkan drivers are less sound than their DirectX ones.
/// OpenGL is the last resort, and even software on another back end comes before it.
const TIERS: [&[Backend]; 2] = [&[Backend::Dx12, Backend::Metal, Backend::Vulkan], &[Backend::Gl]];

pub struct Search {
    pub backends: Backends,
    pub allows_software: bool,
    pub prefers_discrete: bool,
}

impl Search {
    /// wgpu's own variables, `WGPU_BACKEND` and `WGPU_POWER_PREF`, can steer it.
    pub fn new(allows_software: bool) -> Self {
        Self {
            backends: wgpu::Instance::enabled_backend_features() & Backends::all().with_env(),
            allows_software,
            prefers_discrete: PowerPreference::from_env() == Some(PowerPreference::HighPerformance),
        }
    }

    /// What `open` makes of the first adapter that it can use. The error has the cause of each failure.
    pub fn first_working<A, T>(
        &self,
        mut adapters_of: impl FnMut(Backend) -> Vec<(DeviceType, A)>,
        mut open: impl FnMut(A) -> std::result::Result<T, String>,
    ) -> Result<T> {
        let mut causes = Vec::new();
        let mut attempt = |adapter| open(adapter).map_err(|cause| causes.push(cause)).ok();
        for tier in TIERS {
            let mut software = Vec::new();
            for &backend in tier.iter().filter(|&&backend| self.backends.contains(backend.into())) {
                let mut adapters = adapters_of(backend);
                adapters.sort_by_key(|(kind, _)| self.rank(*kind));
                for (kind, adapter) in adapters {
                    if kind == DeviceType::Cpu {
                        software.push(adapter);
                    } else if let Some(opened) = attempt(adapter) {
                        return Ok(opened);
                    }
                }
            }
            if self.allows_software
                && let Some(opened) = software.into_iter().find_map(&mut attempt)
            {
                return Ok(opened);
            }
        }
        Err(Error::NoAdapter(if causes.is_empty() { "none was found".into() } else { causes.join("; ") }))
    }

    fn rank(&self, kind: DeviceType) -> u8 {
        match kind {
            DeviceType::DiscreteGpu if self.prefers_discrete => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::DiscreteGpu => 2,
            DeviceType::Other | DeviceType::VirtualGpu | DeviceType::Cpu => 3,
        }
    }
}

#[cfg(test)]
mod tests {
    use DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other};

    use super::*;

    const WINDOWS: Search = Search {
        backends: Backends::DX12.union(Backends::VULKAN).union(Backends::GL),
        allows_software: false,
        prefers_discrete: false,
    };

    /// The back ends that are loaded and the adapters that are tried, in a laptop on which only `working` works.
    fn steps(search: &Search, working: &str) -> (String, Result<()>) {
        let steps = std::cell::RefCell::new(Vec::new());
        let adapters_of = |backend: Backend| {
            steps.borrow_mut().push(format!("{backend}:"));
            match backend {
                Backend::Dx12 => vec![(DiscreteGpu, "nvidia"), (Cpu, "warp"), (IntegratedGpu, "intel")],
                Backend::Vulkan => vec![(DiscreteGpu, "vk-nvidia"), (IntegratedGpu, "vk-intel")],
                Backend::Metal => vec![(IntegratedGpu, "apple")],
                _ => vec![(Other, "gl-intel")],
            }
        };
        let outcome = search.first_working(adapters_of, |name| {
            steps.borrow_mut().push(name.into());
            if name == working { Ok(()) } else { Err(format!("{name} failed")) }
        });
        (steps.into_inner().join(" "), outcome)
    }

    #[test]
    fn loads_no_more_than_it_needs() {
        assert_eq!(steps(&WINDOWS, "intel").0, "dx12: intel");
        assert_eq!(steps(&Search { backends: Backends::METAL, ..WINDOWS }, "apple").0, "metal: apple");
        assert_eq!(steps(&Search { prefers_discrete: true, ..WINDOWS }, "nvidia").0, "dx12: nvidia");
    }

    #[test]
    fn a_failure_skips_nothing() {
        let (tried, outcome) = steps(&WINDOWS, "gl-intel");
        assert_eq!(tried, "dx12: intel nvidia vulkan: vk-intel vk-nvidia gl: gl-intel");
        assert!(outcome.is_ok());
    }

    #[test]
    fn software_comes_after_the_hardware_of_every_main_back_end() {
        let search = Search { allows_software: true, ..WINDOWS };
        assert_eq!(steps(&search, "warp").0, "dx12: intel nvidia vulkan: vk-intel vk-nvidia warp");
    }

    #[test]
    fn the_error_has_every_cause() {
        let message = steps(&WINDOWS, "warp").1.unwrap_err().to_string();
        assert!(message.contains("(intel failed; nvidia failed; vk-intel failed; vk-nvidia failed; gl-intel failed)"));
    }
}
