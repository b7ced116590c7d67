//! work_queue CACHE_FOLDER
//!
//! Culls a tree on the GPU, as a renderer does. Where `persistent_threads` is yes, it does so with a
//! work queue in one dispatch, and checks that a dispatch for each level finds the same nodes.
//! Elsewhere it takes only that second way. Either result must equal the host's, or it exits with 1.

use std::error::Error;
use std::time::Instant;

use gputraits::{wgsl, Traits};
use wgpu::util::DeviceExt;
use wgpu::BufferUsages as Usage;

const LEVELS: u32 = 6;
const NODES: u32 = (8u32.pow(LEVELS) - 1) / 7;
const WORKGROUPS: u32 = 256;
/// The words of `Work` in cull.wgsl that come before its queue.
const HEADER_WORDS: usize = 4;

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Culler {
    device: wgpu::Device,
    queue: wgpu::Queue,
    module: wgpu::ShaderModule,
    bindings: wgpu::BindGroupLayout,
}

impl Culler {
    fn new(adapter: &wgpu::Adapter) -> Outcome<Self> {
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        // On a CPU a spin is quick, and the thread that is waited for may not even be running.
        let on_cpu = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let spin_cap = if on_cpu { 1 << 28 } else { 1 << 16 };
        let constants = format!("const NODES = {NODES}u; const SPIN_CAP = {spin_cap}u;");
        let source = [&constants, wgsl::WAIT, include_str!("cull.wgsl")].join("\n");
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("cull"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let entries = [0, 1].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: false },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        Ok(Self {
            device,
            queue,
            module,
            bindings,
        })
    }

    fn pipeline(&self, entry_point: &str) -> wgpu::ComputePipeline {
        let device = &self.device;
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.bindings)],
            ..Default::default()
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&layout),
            module: &self.module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    fn buffer(&self, words: &[u32]) -> wgpu::Buffer {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        let descriptor = wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &bytes,
            usage: Usage::STORAGE | Usage::COPY_SRC,
        };
        self.device.create_buffer_init(&descriptor)
    }

    fn read(&self, buffer: &wgpu::Buffer) -> Outcome<Vec<u32>> {
        let copy = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: buffer.size(),
            usage: Usage::MAP_READ | Usage::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let bytes = copy.get_mapped_range(..)?;
        let word = |bytes: &[u8]| bytes.try_into().map(u32::from_ne_bytes);
        Ok(bytes.chunks(4).map(word).collect::<Result<_, _>>()?)
    }

    /// Runs the dispatches on a queue that holds the root, and gives the visible nodes in order.
    fn cull(&self, way: &str, dispatches: &[(&wgpu::ComputePipeline, u32)]) -> Outcome<Vec<u32>> {
        let mut words = vec![0; HEADER_WORDS + NODES as usize];
        words[0] = 1;
        words[HEADER_WORDS] = 1;
        let work = self.buffer(&words);
        let state = self.buffer(&[0; wgsl::STATE_BYTES as usize / 4]);
        let entries = [(0, &state), (1, &work)].map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bindings,
            entries: &entries,
        });

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &group, &[]);
        for &(pipeline, workgroups) in dispatches {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(workgroups, 1, 1);
        }
        drop(pass);
        let start = Instant::now();
        self.queue.submit([encoder.finish()]);
        if self.read(&state)?[0] != 0 {
            return Err(format!("{way}: a wait gave up").into());
        }
        let time = start.elapsed();

        let slots = self.read(&work)?.split_off(HEADER_WORDS);
        let mut nodes: Vec<_> = slots
            .iter()
            .filter_map(|word| word.checked_sub(1))
            .collect();
        nodes.sort_unstable();
        println!("{way}: {} visible nodes in {time:.1?}", nodes.len());
        Ok(nodes)
    }

    fn in_one_dispatch(&self) -> Outcome<Vec<u32>> {
        let persistent = self.pipeline("persistent");
        self.cull("a persistent queue", &[(&persistent, WORKGROUPS)])
    }

    fn level_by_level(&self) -> Outcome<Vec<u32>> {
        let (begin, level) = (self.pipeline("begin_level"), self.pipeline("level"));
        let dispatches = [(&begin, 1), (&level, WORKGROUPS)].repeat(LEVELS as usize);
        self.cull("a dispatch for each level", &dispatches)
    }
}

fn on_the_host() -> Vec<u32> {
    let is_visible = |&node: &u32| node < NODES && node.wrapping_mul(2654435761) >> 30 != 3;
    let mut nodes = vec![0];
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        nodes.extend((8 * node + 1..=8 * node + 8).filter(is_visible));
        next += 1;
    }
    nodes
}

fn main() -> Outcome<()> {
    let cache_folder = std::env::args_os().nth(1);
    let cache_folder = cache_folder.ok_or("usage: work_queue CACHE_FOLDER")?;
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let instance = wgpu::Instance::new(descriptor);
    let request = wgpu::util::initialize_adapter_from_env_or_default(&instance, None);
    let adapter = pollster::block_on(request)?;

    let reply = Traits::new(&adapter, cache_folder).ask("persistent_threads")?;
    println!("persistent_threads: {reply}\n{}", reply.reason);

    let culler = Culler::new(&adapter)?;
    let by_level = culler.level_by_level()?;
    if by_level != on_the_host() {
        return Err("the GPU and the host found different nodes".into());
    }
    if reply.is_yes() {
        if culler.in_one_dispatch()? != by_level {
            return Err("the two ways found different nodes".into());
        }
        println!("Both ways found the same nodes.");
    }
    Ok(())
}
