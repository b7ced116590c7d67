//! A device of our own on the application's adapter: its buffers, and running a submission.

use std::sync::mpsc::channel;
use std::time::Duration;

use wgpu::BufferUsages as Usage;

use super::compiler::Compiler;
use super::encode::{OwnBuffers, Timer};
use super::trouble::{contain, contain_drop, ready, Outcome, Trouble, Watched};
use crate::ffi::{ScriptStep, TroubleKind};

/// The optional features that kernels use. Each is enabled where the adapter offers it.
const FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY
    .union(wgpu::Features::SUBGROUP)
    .union(wgpu::Features::SHADER_F16);

/// For a callback that is due, since the device is idle.
const CALLBACK_PATIENCE: Duration = Duration::from_secs(2);

pub struct Device {
    pub compiler: Compiler,
    pub tick_ns: f64,
    watched: Watched,
    queue: wgpu::Queue,
    own: OwnBuffers,
    encoded: Option<wgpu::CommandBuffer>,
    readback_bytes: u64,
}

fn new_buffer(device: &wgpu::Device, usage: Usage, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn new_upload(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    let usage = Usage::COPY_SRC | Usage::COPY_DST | Usage::UNIFORM;
    new_buffer(device, usage, size)
}

fn new_readback(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    new_buffer(device, Usage::MAP_READ | Usage::COPY_DST, size)
}

fn new_timer(device: &wgpu::Device) -> Timer {
    let count = 2;
    let size = u64::from(count * wgpu::QUERY_SIZE);
    Timer {
        queries: device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count,
        }),
        resolved: new_buffer(device, Usage::QUERY_RESOLVE | Usage::COPY_SRC, size),
    }
}

fn abandoned(what: &str, error: impl ToString) -> Trouble {
    Trouble::new(TroubleKind::Abandoned, what, error)
}

/// `Device::poll` panics if the device is lost, which ends a program that aborts on a panic.
fn wait_until_idle(device: &wgpu::Device) -> Outcome<()> {
    let what = "the wait for a submission failed";
    let core = device
        .as_core()
        .ok_or_else(|| abandoned(what, "wgpu has a custom back end"))?;
    core.poll(wgpu::wgt::PollType::wait_indefinitely())
        .map(drop)
        .map_err(|error| abandoned(what, error))
}

impl Device {
    pub fn open(adapter: &wgpu::Adapter) -> Outcome<Self> {
        contain(|| {
            let request = adapter.request_device(&wgpu::DeviceDescriptor {
                label: Some("gputraits"),
                required_features: adapter.features() & FEATURES,
                required_limits: adapter.limits(),
                // By default wgpu takes memory from the driver in blocks of 128 MiB.
                memory_hints: wgpu::MemoryHints::MemoryUsage,
                ..Default::default()
            });
            let (device, queue) = ready(request).map_err(|error| {
                Trouble::new(TroubleKind::Refused, "wgpu made no device", error)
            })?;
            let watched = Watched::new(device);
            let own = watched.attempt(|device| {
                let timed = device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
                Ok(OwnBuffers {
                    upload: new_upload(device, 0),
                    readback: new_readback(device, 0),
                    timer: timed.then(|| new_timer(device)),
                })
            })?;
            Ok(Self {
                compiler: Compiler::new(watched.clone(), adapter.get_info().backend),
                tick_ns: queue.get_timestamp_period().into(),
                watched,
                queue,
                own,
                encoded: None,
                readback_bytes: 0,
            })
        })
    }

    pub fn create_buffer(&self, bytes: u64) -> Outcome<wgpu::Buffer> {
        let usage = Usage::STORAGE | Usage::INDIRECT | Usage::COPY_SRC | Usage::COPY_DST;
        self.watched
            .attempt(|device| Ok(new_buffer(device, usage, bytes)))
    }

    /// A panic in the object's destructor fails the next call.
    pub fn destroy<T>(&self, object: T) {
        if let Err(trouble) = contain_drop(object) {
            self.watched.note(&trouble);
        }
    }

    fn make_room(&mut self, upload_bytes: u64, readback_bytes: u64) -> Outcome<()> {
        if self.own.upload.size() < upload_bytes {
            let size = upload_bytes.next_power_of_two();
            self.own.upload = self
                .watched
                .attempt(|device| Ok(new_upload(device, size)))?;
        }
        if self.own.readback.size() < readback_bytes {
            let size = readback_bytes.next_power_of_two();
            self.own.readback = self
                .watched
                .attempt(|device| Ok(new_readback(device, size)))?;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// The steps are as [`OwnBuffers::encode`] needs them.
    pub unsafe fn encode(
        &mut self,
        steps: &[ScriptStep],
        upload: &[u8],
        readback_bytes: u64,
    ) -> Outcome<()> {
        self.make_room(upload.len() as u64, readback_bytes)?;
        self.readback_bytes = readback_bytes;
        self.encoded = Some(self.watched.attempt(|device| {
            self.queue.write_buffer(&self.own.upload, 0, upload);
            // SAFETY: the caller's promise.
            Ok(unsafe { self.own.encode(device, steps) })
        })?);
        Ok(())
    }

    /// After any error it is not known whether the work has ended, so each abandons the device.
    pub fn run(&mut self) -> Outcome<()> {
        let outcome = self.watched.attempt(|device| {
            self.queue.submit(self.encoded.take());
            // The buffer is mapped once the submission is over, so one wait serves for both.
            let (reply, answer) = channel();
            let range = ..self.readback_bytes;
            let on_mapped = move |result| reply.send(result).unwrap_or(());
            self.own
                .readback
                .map_async(wgpu::MapMode::Read, range, on_mapped);
            wait_until_idle(device)?;
            // An application that polls all its devices may be the one that calls back.
            let what = "wgpu did not bring the results back";
            answer
                .recv_timeout(CALLBACK_PATIENCE)
                .map_err(|error| abandoned(what, error))?
                .map_err(|error| abandoned(what, error))
        });
        outcome.map_err(|mut trouble| {
            if trouble.kind != TroubleKind::Lost {
                trouble.kind = TroubleKind::Abandoned;
            }
            trouble
        })
    }

    pub fn collect(&self, readback: &mut [u8]) -> Outcome<()> {
        self.watched.attempt(|_| {
            let buffer = &self.own.readback;
            let mapped = buffer
                .get_mapped_range(..self.readback_bytes)
                .map_err(|error| abandoned("the results cannot be read", error))?;
            readback.copy_from_slice(&mapped);
            drop(mapped);
            buffer.unmap();
            Ok(())
        })
    }
}
