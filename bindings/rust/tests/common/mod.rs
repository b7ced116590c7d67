//! These tests expect SwiftShader for their adapter. `tests/cli/test_rust.py` runs them on it.

use std::fs;
use std::path::{Path, PathBuf};

use gputraits::Options;

pub const QUICK_TO_PROBE: &str = "loop.uncapped";

pub fn adapter() -> wgpu::Adapter {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let instance = wgpu::Instance::new(descriptor);
    pollster::block_on(instance.request_adapter(&Default::default())).unwrap()
}

/// The path of a cache folder that does not exist yet.
pub fn new_cache(name: &str) -> PathBuf {
    let name = format!("{}/{name}", env!("CARGO_CRATE_NAME"));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    folder
}

pub fn options(cache: &Path) -> Options {
    Options::new()
        .cache_folder(cache)
        .ignore_built_in_runs(true)
}
