//! The version of the wgpu that this program is linked with.
//!
//! wgpu has no constant for it, and a build script cannot find the application's lock file. But
//! cargo unpacks wgpu in a folder that is named for its version, and a function that wgpu calls can
//! ask for the source file of its caller.

use std::any::TypeId;
use std::cell::Cell;
use std::panic::Location;

use wgpu::rwh::{HandleError, HasWindowHandle, WindowHandle};

/// As in Cargo.toml. It is all that is known of a copy from git, a path or `cargo vendor`.
const MAJOR_VERSION: &str = "31";

struct Witness(Cell<&'static str>);

impl HasWindowHandle for Witness {
    #[track_caller]
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.0.set(Location::caller().file());
        Err(HandleError::Unavailable)
    }
}

fn a_source_file_of_wgpu() -> &'static str {
    let witness = Witness(Cell::new(""));
    // SAFETY: the witness gives no handle, so no target is made that could outlive it.
    let _ = unsafe { wgpu::SurfaceTargetUnsafe::from_window(&witness) };
    witness.0.get()
}

fn version_in(path: &str) -> Option<&str> {
    let mut folders = path.rsplit(['/', '\\']).skip_while(|&name| name != "src");
    let version = folders.nth(1)?.strip_prefix("wgpu-")?;
    (version.split_once('.')?.0 == MAJOR_VERSION).then_some(version)
}

/// The version in full, as "31.0.1", where it is known.
fn exact_version() -> Option<&'static str> {
    version_in(a_source_file_of_wgpu())
}

/// The text of `identity.runtime`.
pub fn name() -> String {
    format!("wgpu {}", exact_version().unwrap_or(MAJOR_VERSION))
}

/// Tells apart builds of wgpu that have the same name, but may compile a kernel differently. naga
/// can be updated beneath one version of wgpu, and a debug build does not optimise its HLSL. A
/// type's ID depends on its crate's source, dependencies and profile.
pub fn build() -> TypeId {
    TypeId::of::<wgpu::Device>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_is_the_one_that_cargo_chose() {
        let entry = format!(
            "name = \"wgpu\"\nversion = \"{}\"",
            exact_version().unwrap()
        );
        assert!(include_str!("../Cargo.lock").contains(&entry));
    }

    #[test]
    fn only_the_folder_of_wgpu_itself_gives_a_version() {
        for (path, version) in [
            ("wgpu-31.0.1/src/api/surface.rs", Some("31.0.1")),
            (r"C:\src\wgpu-31.2.0\src\api\surface.rs", Some("31.2.0")),
            ("wgpu-31.0.1/vendor/wgpu/src/api/surface.rs", None),
            ("checkouts/wgpu-31ab/77ef/wgpu/src/api/surface.rs", None),
            ("wgpu-30.0.0/src/api/surface.rs", None),
            ("", None),
        ] {
            assert_eq!(version_in(path), version, "{path}");
        }
    }
}
