//! first_launch CACHE_FOLDER ADVICE
//!
//! Prints the answer for the adapter that wgpu gives by default, or that `WGPU_BACKEND` and
//! `WGPU_ADAPTER_NAME` choose. The first launch may probe, and later ones find the answer in the
//! cache. Exits with 0 for yes or a figure, 1 for no, 3 for unknown, 2 for a mistake in the
//! arguments, and 4 if there is no adapter.

use std::env;
use std::process::ExitCode;
use std::sync::Arc;

use gputraits::{Answer, Traits};

fn fail(status: u8, message: &str) -> ExitCode {
    eprintln!("first_launch: {message}");
    ExitCode::from(status)
}

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [cache_folder, name] = &arguments[..] else {
        eprintln!("usage: first_launch CACHE_FOLDER ADVICE");
        return ExitCode::from(2);
    };
    let name = name.to_string_lossy();

    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let instance = wgpu::Instance::new(descriptor);
    let request = wgpu::util::initialize_adapter_from_env_or_default(&instance, None);
    let Ok(adapter) = pollster::block_on(request) else {
        return fail(4, "wgpu found no adapter; install your GPU's driver");
    };

    let traits = Arc::new(Traits::new(&adapter, cache_folder));
    // A program that a signal ends in mid-probe looks as if the probe had crashed it.
    let on_signal = Arc::downgrade(&traits);
    let _ = ctrlc::set_handler(move || {
        if let Some(traits) = on_signal.upgrade() {
            traits.cancel();
        }
    });

    let reply = match traits.ask(&name) {
        Ok(reply) => reply,
        Err(error) => return fail(2, &error.to_string()),
    };
    println!("{name}: {reply}\n{}", reply.reason);
    ExitCode::from(match reply.answer {
        Answer::No => 1,
        Answer::Unknown => 3,
        Answer::Yes | Answer::Measured(_) | Answer::Advertised(_) => 0,
    })
}
