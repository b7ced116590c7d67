//! From the steps of the core's `gpu/runtime/script.h` to a command buffer.

use std::ffi::c_void;
use std::num::NonZeroU64;

use super::compiler::{Kernel, Pipeline};
use crate::ffi::{Command, ScriptStep, StepKind, PUSH_BYTES};

pub struct Timer {
    pub queries: wgpu::QuerySet,
    pub resolved: wgpu::Buffer,
}

/// The buffers that the script calls the back end's own.
pub struct OwnBuffers {
    pub upload: wgpu::Buffer,
    pub readback: wgpu::Buffer,
    pub timer: Option<Timer>,
}

/// # Safety
///
/// The handle is null, or came from the seam's `create_buffer` and is not yet destroyed.
unsafe fn buffer<'a>(handle: *mut c_void) -> Option<&'a wgpu::Buffer> {
    // SAFETY: the caller's promise.
    unsafe { handle.cast::<wgpu::Buffer>().as_ref() }
}

/// A dispatch, with references in place of the core's handles.
struct Dispatch<'a> {
    step: &'a ScriptStep,
    pipeline: &'a Pipeline,
    buffers: [Option<&'a wgpu::Buffer>; 4],
    indirect: Option<&'a wgpu::Buffer>,
    workgroups: [u32; 3],
}

impl<'a> Dispatch<'a> {
    /// # Safety
    ///
    /// The step is a dispatch, and its command and handles are alive.
    unsafe fn of(step: &'a ScriptStep) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            let command: &Command = &*step.command;
            let Kernel::Compiled(Ok(pipeline)) = &*command.kernel.cast::<Kernel>() else {
                unreachable!("the core dispatches only kernels that were accepted");
            };
            Self {
                step,
                pipeline,
                buffers: command.buffers.map(|handle| buffer(handle)),
                indirect: buffer(command.indirect),
                workgroups: command.workgroups,
            }
        }
    }
}

impl OwnBuffers {
    /// # Safety
    ///
    /// The commands and handles that the steps point to are alive.
    pub unsafe fn encode(
        &self,
        device: &wgpu::Device,
        steps: &[ScriptStep],
    ) -> wgpu::CommandBuffer {
        let mut encoder = device.create_command_encoder(&Default::default());
        let share_a_pass =
            |step: &ScriptStep, _: &ScriptStep| step.kind == StepKind::Dispatch && !step.ends_pass;
        for run in steps.chunk_by(share_a_pass) {
            let step = &run[0];
            let ScriptStep {
                offset,
                own_offset,
                bytes,
                ..
            } = *step;
            // SAFETY: the caller's promise.
            let target = || unsafe { buffer(step.buffer) }.expect("the step has a buffer");
            match step.kind {
                StepKind::Clear => encoder.clear_buffer(target(), offset, Some(bytes)),
                StepKind::Upload => {
                    encoder.copy_buffer_to_buffer(&self.upload, own_offset, target(), offset, bytes)
                }
                StepKind::Read => self.read(&mut encoder, target(), offset, step),
                StepKind::Echo => self.read(&mut encoder, &self.upload, offset, step),
                StepKind::Ticks => {
                    let timer = self.timer();
                    encoder.resolve_query_set(&timer.queries, 0..2, &timer.resolved, 0);
                    self.read(&mut encoder, &timer.resolved, 0, step);
                }
                StepKind::Dispatch => {
                    let mut pass = self.begin_pass(&mut encoder, step);
                    for step in run {
                        // SAFETY: the caller's promise.
                        self.dispatch(device, &mut pass, &unsafe { Dispatch::of(step) });
                    }
                }
            }
        }
        encoder.finish()
    }

    fn timer(&self) -> &Timer {
        let timer = self.timer.as_ref();
        timer.expect("the core times only where there are timestamps")
    }

    fn read(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        offset: u64,
        step: &ScriptStep,
    ) {
        encoder.copy_buffer_to_buffer(source, offset, &self.readback, step.own_offset, step.bytes);
    }

    fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        step: &ScriptStep,
    ) -> wgpu::ComputePass<'a> {
        let timed = step.starts_timing || step.ends_timing;
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: timed.then(|| wgpu::ComputePassTimestampWrites {
                query_set: &self.timer().queries,
                beginning_of_pass_write_index: step.starts_timing.then_some(0),
                end_of_pass_write_index: step.ends_timing.then_some(1),
            }),
        })
    }

    fn dispatch(&self, device: &wgpu::Device, pass: &mut wgpu::ComputePass, dispatch: &Dispatch) {
        if dispatch.step.rebinds {
            pass.set_pipeline(&dispatch.pipeline.handle);
            if let Some(layout) = &dispatch.pipeline.layout {
                let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout,
                    entries: &self.entries(dispatch),
                });
                pass.set_bind_group(0, &group, &[]);
            }
        }
        let [x, y, z] = dispatch.workgroups;
        match dispatch.indirect {
            Some(counts) => pass.dispatch_workgroups_indirect(counts, 0),
            None => pass.dispatch_workgroups(x, y, z),
        }
    }

    fn entries<'a>(&'a self, dispatch: &Dispatch<'a>) -> Vec<wgpu::BindGroupEntry<'a>> {
        let storage = (0..)
            .zip(dispatch.buffers)
            .filter(|(binding, _)| dispatch.pipeline.bindings >> binding & 1 != 0)
            .filter_map(|(binding, buffer)| Some((binding, buffer?.as_entire_binding())));
        let push = dispatch.pipeline.push_binding.map(|binding| {
            let range = wgpu::BufferBinding {
                buffer: &self.upload,
                offset: dispatch.step.own_offset,
                size: NonZeroU64::new(PUSH_BYTES as u64),
            };
            (binding, wgpu::BindingResource::Buffer(range))
        });
        storage
            .chain(push)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect()
    }
}
