//! The application's progress callback, which C calls.

use std::any::Any;
use std::cell::Cell;
use std::ffi::{c_char, c_void, CStr};
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

/// How far probing has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// From 0 to 1.
    pub fraction: f64,
    /// The family of probes that is beginning. It is empty at the end.
    pub family: &'a str,
}

pub type Callback = Box<dyn Fn(Progress) + Send + Sync>;

thread_local! {
    /// A panic must not unwind through C, so it waits here until C has returned.
    static PANIC: Cell<Option<Box<dyn Any + Send>>> = const { Cell::new(None) };
}

/// # Safety
///
/// `context` points to a [`Callback`], and `family` ends in a zero.
pub unsafe extern "C" fn relay(context: *mut c_void, fraction: f64, family: *const c_char) {
    // SAFETY: the caller's promise.
    let (callback, family) = unsafe { (&*context.cast::<Callback>(), CStr::from_ptr(family)) };
    let family = &family.to_string_lossy();
    let call = AssertUnwindSafe(|| callback(Progress { fraction, family }));
    let panic = PANIC.take().or_else(|| catch_unwind(call).err());
    PANIC.set(panic);
}

/// Carries on with a panic of the callback on this thread, if there was one.
pub fn resume_panic() {
    if let Some(payload) = PANIC.take() {
        resume_unwind(payload);
    }
}
