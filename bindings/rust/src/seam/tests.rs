//! What the probes never do: give wgpu work that is not valid. These need an adapter.

use std::ptr;

use super::*;
use crate::ffi::{ScriptStep, StepKind, TroubleKind};

fn device() -> Device {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let instance = wgpu::Instance::new(descriptor);
    let adapter = trouble::ready(instance.request_adapter(&Default::default()));
    Device::open(&adapter.unwrap()).unwrap()
}

fn compile(device: &mut Device, text: &str) -> Outcome<()> {
    let mut kernel = device.compiler.start(Source {
        name: "test".into(),
        text: text.into(),
        entry_point: "main".into(),
        bindings: 0,
        push_binding: None,
        needs_zeroing: false,
    });
    device.compiler.finish(&mut kernel)
}

/// Copies bytes from the start of an upload of 8 to the readback buffer.
fn echo(device: &mut Device, bytes: u64) -> Outcome<[u8; 8]> {
    let step = ScriptStep {
        kind: StepKind::Echo,
        buffer: ptr::null_mut(),
        offset: 0,
        own_offset: 0,
        bytes,
        command: ptr::null(),
        begins_pass: false,
        ends_pass: false,
        starts_timing: false,
        ends_timing: false,
        rebinds: false,
    };
    // SAFETY: the step points to nothing.
    unsafe { device.encode(&[step], b"12345678", 8) }?;
    device.run()?;
    let mut readback = [0; 8];
    device.collect(&mut readback)?;
    Ok(readback)
}

#[test]
fn an_invalid_kernel_is_not_held_against_the_adapter() {
    let mut device = device();
    let trouble = compile(&mut device, "fn main() { nonsense(); }").unwrap_err();
    assert_eq!(trouble.kind, TroubleKind::Invalid);
    assert!(trouble.reason.contains("nonsense"), "{trouble:?}");
    assert!(!trouble.reason.contains('\n'));
    compile(&mut device, "@compute @workgroup_size(1) fn main() {}").unwrap();
}

#[test]
fn invalid_commands_fail_and_leave_the_device_usable() {
    let mut device = device();
    let trouble = echo(&mut device, 1024).unwrap_err();
    assert_eq!(trouble.kind, TroubleKind::Invalid);
    assert_eq!(&echo(&mut device, 8).unwrap(), b"12345678");
}

#[test]
fn a_buffer_past_the_limit_fails() {
    let trouble = device().create_buffer(u64::MAX / 2 + 1).unwrap_err();
    assert_eq!(trouble.kind, TroubleKind::Invalid);
}

#[test]
fn a_panic_in_a_destructor_fails_the_next_call() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("in a destructor");
        }
    }
    let mut device = device();
    device.destroy(Bomb);
    let trouble = echo(&mut device, 8).unwrap_err();
    assert_eq!(trouble.kind, TroubleKind::Abandoned);
    assert_eq!(trouble.reason, "wgpu panicked: in a destructor");
}

#[test]
fn a_long_reason_is_cut_between_characters() {
    let mut told = ffi::Trouble {
        kind: TroubleKind::Refused,
        reason: [1; 512],
    };
    let long = Trouble::new(TroubleKind::Lost, "ab", "é".repeat(999));
    assert!(!report(&mut told, || Err(long)));
    let reason = CStr::from_bytes_until_nul(&told.reason).unwrap();
    assert_eq!(reason.to_str().unwrap().len(), 510);
}
