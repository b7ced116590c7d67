//! translate 27|31 < KERNEL.wgsl
//!
//! Prints a kernel in Metal's language, then a form feed, and then the kernel in HLSL. naga is wgpu's
//! shader compiler: version 31 is the one under this crate, and 27 the one in wgpu-native. The tests
//! use it to see what becomes of a wait on the APIs that they cannot run.

use std::error::Error;
use std::{env, io};

macro_rules! translate {
    ($naga:ident, $source:expr) => {{
        use $naga::back::{hlsl, msl};
        use $naga::valid::{Capabilities, ValidationFlags, Validator};

        let module = $naga::front::wgsl::parse_str($source)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
        // Zeroing adds a barrier, which could stand in for one that was lost.
        let for_metal = msl::Options {
            lang_version: (2, 3),
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        };
        let for_hlsl = hlsl::Options {
            shader_model: hlsl::ShaderModel::V6_2,
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        };
        let (mut text, _) = msl::write_string(&module, &info, &for_metal, &Default::default())?;
        text.push('\x0c');
        hlsl::Writer::new(&mut text, &for_hlsl, &Default::default()).write(&module, &info, None)?;
        text
    }};
}

fn main() -> Result<(), Box<dyn Error>> {
    let source = || io::read_to_string(io::stdin());
    let text = match env::args().nth(1).as_deref() {
        Some("27") => translate!(naga27, &source()?),
        Some("31") => translate!(naga, &source()?),
        _ => return Err("usage: translate 27|31 < KERNEL.wgsl".into()),
    };
    print!("{text}");
    Ok(())
}
