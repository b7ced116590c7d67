//! The functions that `front/seam.h` describes, over wgpu. Only the front calls them, and it keeps
//! the promises of that header. None unwinds, and none calls back into C.

mod compiler;
mod device;
mod encode;
#[cfg(test)]
mod tests;
mod trouble;

use std::ffi::{c_void, CStr};
use std::slice;

use crate::ffi;
use compiler::{Kernel, Source};
use device::Device;
use trouble::{contain, contain_drop, Outcome, Trouble};

pub static SEAM: ffi::Seam = ffi::Seam {
    open,
    close,
    create_buffer,
    destroy_buffer,
    start_kernel,
    await_kernel,
    destroy_kernel,
    encode,
    run,
    collect,
};

/// Gives true, or false with the trouble filled in.
fn report(told: &mut ffi::Trouble, work: impl FnOnce() -> Outcome<()>) -> bool {
    let Err(Trouble { kind, reason }) = contain(work) else {
        return true;
    };
    let length = (0..told.reason.len())
        .rfind(|&length| reason.is_char_boundary(length))
        .unwrap_or(0);
    told.kind = kind;
    told.reason[..length].copy_from_slice(&reason.as_bytes()[..length]);
    told.reason[length] = 0;
    false
}

fn into_handle<T>(object: T) -> *mut c_void {
    Box::into_raw(Box::new(object)).cast()
}

unsafe extern "C" fn open(
    adapter: *const c_void,
    device: &mut *mut c_void,
    tick_ns: &mut f64,
    trouble: &mut ffi::Trouble,
) -> bool {
    // SAFETY: this is the adapter that the front was given.
    let adapter = unsafe { &*adapter.cast() };
    report(trouble, || {
        let opened = Device::open(adapter)?;
        *tick_ns = opened.tick_ns;
        *device = into_handle(opened);
        Ok(())
    })
}

unsafe extern "C" fn close(device: *mut c_void) {
    // SAFETY: the handle came from `open`, and is not used again.
    let _ = contain_drop(unsafe { Box::<Device>::from_raw(device.cast()) });
}

unsafe extern "C" fn create_buffer(
    device: *mut c_void,
    bytes: u64,
    buffer: &mut *mut c_void,
    trouble: &mut ffi::Trouble,
) -> bool {
    // SAFETY: the handle came from `open`.
    let device = unsafe { &*device.cast::<Device>() };
    report(trouble, || {
        *buffer = into_handle(device.create_buffer(bytes)?);
        Ok(())
    })
}

unsafe extern "C" fn destroy_buffer(device: *mut c_void, buffer: *mut c_void) {
    // SAFETY: the handles came from `open` and `create_buffer`, and the second is not used again.
    unsafe { (*device.cast::<Device>()).destroy(Box::<wgpu::Buffer>::from_raw(buffer.cast())) }
}

unsafe extern "C" fn start_kernel(device: *mut c_void, kernel: &ffi::SeamKernel) -> *mut c_void {
    // SAFETY: the handle came from `open`, and no other thread is using it.
    let device = unsafe { &mut *device.cast::<Device>() };
    // SAFETY: the kernel's strings end in a zero.
    let text = |text| unsafe { CStr::from_ptr(text) }.to_string_lossy().into();
    let started = contain(|| {
        if kernel.source.is_null() {
            let refusal: String = text(kernel.refusal);
            return Err(Trouble::new(
                ffi::TroubleKind::Invalid,
                "no WGSL form",
                refusal,
            ));
        }
        Ok(device.compiler.start(Source {
            name: text(kernel.name),
            text: text(kernel.source),
            entry_point: text(kernel.entry_point),
            bindings: kernel.bindings,
            push_binding: kernel.push.then_some(kernel.push_binding),
            needs_zeroing: kernel.needs_zeroing,
        }))
    });
    into_handle(started.unwrap_or_else(|trouble| Kernel::Compiled(Err(trouble))))
}

unsafe extern "C" fn await_kernel(
    device: *mut c_void,
    kernel: *mut c_void,
    trouble: &mut ffi::Trouble,
) -> bool {
    // SAFETY: the handles came from `open` and `start_kernel`, and no other thread is using them.
    let (device, kernel) = unsafe { (&*device.cast::<Device>(), &mut *kernel.cast()) };
    report(trouble, || device.compiler.finish(kernel))
}

unsafe extern "C" fn destroy_kernel(device: *mut c_void, kernel: *mut c_void) {
    // SAFETY: the handles came from `open` and `start_kernel`, and the second is not used again.
    unsafe { (*device.cast::<Device>()).destroy(Box::<Kernel>::from_raw(kernel.cast())) }
}

unsafe extern "C" fn encode(
    device: *mut c_void,
    script: &ffi::SeamScript,
    trouble: &mut ffi::Trouble,
) -> bool {
    // SAFETY: the handle came from `open`, and no other thread is using it. A script always has
    // steps and an upload, and what its steps point to lasts until the submission is over.
    report(trouble, || unsafe {
        (*device.cast::<Device>()).encode(
            slice::from_raw_parts(script.steps, script.step_count),
            slice::from_raw_parts(script.upload.cast(), script.upload_bytes),
            script.readback_bytes as u64,
        )
    })
}

unsafe extern "C" fn run(device: *mut c_void, trouble: &mut ffi::Trouble) -> bool {
    // SAFETY: the handle came from `open`, and no other thread is using it.
    let device = unsafe { &mut *device.cast::<Device>() };
    report(trouble, || device.run())
}

unsafe extern "C" fn collect(
    device: *mut c_void,
    readback: *mut c_void,
    bytes: usize,
    trouble: &mut ffi::Trouble,
) -> bool {
    // SAFETY: the handle came from `open`, and the front has that many bytes at `readback`.
    report(trouble, || unsafe {
        (*device.cast::<Device>()).collect(slice::from_raw_parts_mut(readback.cast(), bytes))
    })
}
