//! Opening a device, and noticing when it fails.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::overrun::OverrunFlag;
use crate::{Cancel, Error, Result};

/// How often a wait looks to see if it is still wanted.
const WAIT_SLICE: Duration = Duration::from_millis(10);

/// Written by wgpu's callbacks.
#[derive(Default)]
struct Health {
    lost: AtomicBool,
    error: Mutex<Option<String>>,
}

pub struct Device {
    pub name: String,
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    pub max_side: u32,
    pub is_software: bool,
    pub reports_overruns: bool,
    health: Arc<Health>,
}

/// An adapter that has yet to be opened.
pub struct Candidate {
    instance: wgpu::Instance,
    adapter: wgpu::Adapter,
    /// With its back end.
    pub name: String,
}

impl Candidate {
    /// Loads the back end's drivers.
    pub fn all_of(backend: wgpu::Backend) -> Vec<(wgpu::DeviceType, Self)> {
        let backends = backend.into();
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle().with_env();
        // Nothing draws indirectly, and the compute shader that would check it keeps OpenGL 3.3 from opening.
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
        let candidate = |adapter: wgpu::Adapter| {
            let info = adapter.get_info();
            let name = format!("{} through {backend}", info.name);
            (info.device_type, Self { instance: instance.clone(), adapter, name })
        };
        pollster::block_on(instance.enumerate_adapters(backends)).into_iter().map(candidate).collect()
    }
}

impl Device {
    pub fn open(Candidate { instance, adapter, name }: Candidate) -> Result<Self> {
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let limits = adapter.limits();
        let request =
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits: limits.clone(), ..Default::default() });
        let (raw, queue) = pollster::block_on(request).map_err(|cause| Error::Gpu(cause.to_string()))?;

        let health = Arc::new(Health::default());
        let on_loss = health.clone();
        let on_error = health.clone();
        raw.set_device_lost_callback(move |_, _| on_loss.lost.store(true, Ordering::Relaxed));
        raw.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        let max_side = limits.max_texture_dimension_2d;
        let reports_overruns = OverrunFlag::is_possible_on(&adapter);
        Ok(Self { name, instance, adapter, raw, queue, max_side, is_software, reports_overruns, health })
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.raw.create_command_encoder(&Default::default())
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<wgpu::SubmissionIndex> {
        let submission = self.queue.submit([encoder.finish()]);
        if submission.is_none() {
            // A lost device reports itself only once its earlier work has drained.
            self.wait_for(None);
        }
        self.check()?;
        submission.ok_or(Error::DeviceLost)
    }

    /// `None` waits for everything. A failure shows in the next `check`.
    pub fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        let _ = self.raw.poll(wgpu::PollType::Wait { submission_index, timeout: None });
    }

    /// A `wait_for` that `cancel` ends.
    pub fn wait_unless(&self, cancel: &Cancel, submission: &wgpu::SubmissionIndex) -> Result<()> {
        let wait = || wgpu::PollType::Wait { submission_index: Some(submission.clone()), timeout: Some(WAIT_SLICE) };
        while matches!(self.raw.poll(wait()), Err(wgpu::PollError::Timeout)) {
            cancel.check()?;
        }
        Ok(())
    }

    /// Runs wgpu's callbacks, and reports what they found.
    pub fn check(&self) -> Result<()> {
        let _ = self.raw.poll(wgpu::PollType::Poll);
        let error = self.health.error.lock().unwrap_or_else(PoisonError::into_inner).take();
        if error.is_some() {
            self.wait_for(None);
        }
        if self.health.lost.load(Ordering::Relaxed) {
            return Err(Error::DeviceLost);
        }
        error.map_or(Ok(()), |message| Err(Error::Gpu(message)))
    }
}
