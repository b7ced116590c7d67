//! timed CACHE_FOLDER NAME...
//!
//! Asks for the names together, with the built-in runs left out, and prints how long each step
//! took, in seconds, and then the answers. scripts/bench runs it.

use std::error::Error;
use std::time::Instant;

use gputraits::{Options, Traits};

fn timed<T>(step: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{step}\t{:.6}", start.elapsed().as_secs_f64());
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (cache_folder, names) = arguments
        .split_first()
        .ok_or("usage: timed CACHE_FOLDER NAME...")?;
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let instance = wgpu::Instance::new(descriptor);
    let request = wgpu::util::initialize_adapter_from_env_or_default(&instance, None);
    let adapter = pollster::block_on(request)?;

    // An application has a device of its own, and the first one costs more than those after it.
    let open = || pollster::block_on(adapter.request_device(&Default::default()));
    let _own_device = timed("first device", open)?;
    let _second_device = timed("second device", open)?;

    let options = Options::new()
        .cache_folder(cache_folder)
        .ignore_built_in_runs(true);
    let traits = timed("open", || Traits::with_options(&adapter, options));
    let replies = timed("first answer", || traits.ask_many(names));
    timed("cached answer", || traits.ask_many(names));
    timed("close", || drop(traits));
    for (name, reply) in names.iter().zip(replies) {
        let reply = reply?;
        println!("{name}: {reply}. {}", reply.reason);
    }
    Ok(())
}
