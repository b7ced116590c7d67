//! Compute pipelines, compiled in the background.

use std::sync::mpsc::{channel, Receiver, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};

use super::trouble::{ready, Outcome, Trouble, Watched};
use crate::ffi::TroubleKind;

/// What a C thread commonly gets. Drivers' compilers count on it.
const STACK_BYTES: usize = 8 << 20;

pub struct Source {
    pub name: String,
    pub text: String,
    pub entry_point: String,
    /// A bit for each storage buffer that it uses.
    pub bindings: u32,
    pub push_binding: Option<u32>,
    pub needs_zeroing: bool,
}

pub struct Pipeline {
    pub handle: wgpu::ComputePipeline,
    /// Absent where the kernel binds nothing.
    pub layout: Option<wgpu::BindGroupLayout>,
    pub bindings: u32,
    pub push_binding: Option<u32>,
}

pub enum Kernel {
    /// No thread took it, so whoever awaits it compiles it.
    Waiting(Source),
    Compiling {
        answer: Receiver<Outcome<Pipeline>>,
        /// A thread passes over a kernel that was destroyed before its turn came.
        _source: Arc<Source>,
    },
    Compiled(Outcome<Pipeline>),
}

type Job = (Weak<Source>, Sender<Outcome<Pipeline>>);

/// Threads that take kernels in the order that they were started.
pub struct Compiler {
    watched: Watched,
    most_threads: usize,
    // The sender is dropped first, which ends the threads.
    sender: Sender<Job>,
    jobs: Arc<Mutex<Receiver<Job>>>,
    threads: Threads,
}

struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        for thread in self.0.drain(..) {
            let _ = thread.join();
        }
    }
}

impl Compiler {
    pub fn new(watched: Watched, backend: wgpu::Backend) -> Self {
        let (sender, jobs) = channel();
        Self {
            watched,
            most_threads: match backend {
                // GL has one context, and wgpu panics if a thread has to wait long for it.
                wgpu::Backend::Gl => 0,
                _ => thread::available_parallelism().map_or(1, usize::from),
            },
            sender,
            jobs: Arc::new(Mutex::new(jobs)),
            threads: Threads(Vec::new()),
        }
    }

    pub fn start(&mut self, source: Source) -> Kernel {
        if self.threads.0.len() < self.most_threads {
            let (watched, jobs) = (self.watched.clone(), self.jobs.clone());
            let thread = thread::Builder::new()
                .name("gputraits".into())
                .stack_size(STACK_BYTES)
                .spawn(move || serve(&watched, &jobs));
            self.threads.0.extend(thread);
        }
        if self.threads.0.is_empty() {
            return Kernel::Waiting(source);
        }
        let (reply, answer) = channel();
        let _source = Arc::new(source);
        // This cannot fail, since `jobs` lives as long as the sender.
        let _ = self.sender.send((Arc::downgrade(&_source), reply));
        Kernel::Compiling { answer, _source }
    }

    pub fn finish(&self, kernel: &mut Kernel) -> Outcome<()> {
        let outcome = match kernel {
            Kernel::Waiting(source) => compile(&self.watched, source),
            Kernel::Compiling { answer, .. } => answer.recv().unwrap_or_else(|error| {
                let what = "a compiler thread ended";
                Err(Trouble::new(TroubleKind::Abandoned, what, error))
            }),
            Kernel::Compiled(outcome) => return verdict(outcome),
        };
        let verdict = verdict(&outcome);
        *kernel = Kernel::Compiled(outcome);
        verdict
    }
}

fn verdict(outcome: &Outcome<Pipeline>) -> Outcome<()> {
    outcome.as_ref().map(drop).map_err(Trouble::clone)
}

fn serve(watched: &Watched, jobs: &Mutex<Receiver<Job>>) {
    let next = || jobs.lock().ok()?.recv().ok();
    while let Some((source, reply)) = next() {
        if let Some(source) = source.upgrade() {
            let _ = reply.send(compile(watched, &source));
        }
    }
}

/// With wgpu's default checks, since the answers are about what applications get.
///
/// But zeroing workgroup memory puts a barrier at the start of a kernel, which hides SwiftShader's
/// stall in the work queues. Engines turn zeroing off, and a yes has to hold for them too.
fn compile(watched: &Watched, source: &Source) -> Outcome<Pipeline> {
    let label = Some(source.name.as_str());
    let handle = watched.attempt(|device| {
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.text.as_str().into()),
        });
        let messages = ready(module.get_compilation_info()).messages;
        let mut errors = messages
            .iter()
            .filter(|it| it.message_type == wgpu::CompilationMessageType::Error);
        if let Some(error) = errors.next() {
            return Err(Trouble::new(
                TroubleKind::Invalid,
                "an error in its WGSL",
                &error.message,
            ));
        }
        let descriptor = wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &module,
            entry_point: Some(&source.entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: source.needs_zeroing,
                ..Default::default()
            },
            cache: None,
        };
        Ok(device.create_compute_pipeline(&descriptor))
    })?;
    let binds = source.bindings != 0 || source.push_binding.is_some();
    let layout = watched.attempt(|_| Ok(binds.then(|| handle.get_bind_group_layout(0))))?;
    Ok(Pipeline {
        handle,
        layout,
        bindings: source.bindings,
        push_binding: source.push_binding,
    })
}
