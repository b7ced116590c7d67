//! Asks what a GPU really does, and measures it through your own wgpu where nothing is known yet.
//!
//! ```no_run
//! # fn choose(adapter: &wgpu::Adapter) -> Result<(), gputraits::Error> {
//! let traits = gputraits::Traits::new(adapter, "cache/gputraits");
//! let reply = traits.ask("persistent_threads")?;
//! println!("{reply}: {}", reply.reason);
//! if reply.is_yes() {
//!     // Run the work queue in one dispatch.
//! }
//! # Ok(())
//! # }
//! ```
//!
//! The first launch runs a few small kernels, called probes, on a device of its own. Later launches
//! find the answer in the cache folder, until the driver or the build of wgpu changes.

#![warn(missing_docs, missing_debug_implementations)]
#![warn(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

mod adapter;
mod ffi;
mod options;
mod progress;
mod reply;
mod runtime;
mod seam;

use std::ffi::{c_void, CString};
use std::ops::RangeInclusive;
use std::path::Path;
use std::ptr::NonNull;

pub use options::Options;
pub use progress::Progress;
pub use reply::{Answer, Basis, Error, Figure, Outlook, Reply, Source};

/// The kernels' own WGSL for waiting between workgroups, to put before a kernel of yours.
pub mod wgsl {
    macro_rules! file {
        ($name:literal) => {
            include_str!(concat!(
                env!("GPUTRAITS_ROOT"),
                "/include/gputraits/",
                $name
            ))
        };
    }

    /// The default settings of the others. They bind the state buffer at group 0, binding 0.
    pub const SETTINGS: &str = file!("settings.wgsl");
    /// Bounded waits. It needs [`SETTINGS`], or your own form of them.
    pub const WAIT: &str = file!("wait.wgsl");
    /// Occupancy discovery. It needs [`WAIT`].
    pub const POLL: &str = file!("poll.wgsl");
    /// A barrier across workgroups. It needs [`POLL`].
    pub const GRID: &str = file!("grid.wgsl");
    /// The size of the state buffer. Fill it with zeros before each dispatch. If its first word is
    /// not zero afterwards, a wait gave up and no result of the dispatch counts.
    pub const STATE_BYTES: u64 = crate::ffi::STATE_WORDS * 4;
}

/// C would take a zero for the end, and so answer about another text.
fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// What the library keeps pointers into.
struct Lent {
    adapter: wgpu::Adapter,
    options: Options,
}

/// One adapter and its cache. Any number of threads may ask it at once.
///
/// Dropping it waits for the driver to finish what was cancelled, for five seconds at most.
#[derive(Debug)]
pub struct Traits {
    /// Null if memory ran out, which every function of the library accepts.
    handle: *mut c_void,
    lent: NonNull<Lent>,
}

// SAFETY: the library ties a handle to no thread, and what is lent is `Send`.
unsafe impl Send for Traits {}
// SAFETY: threads may ask and cancel at once, all else takes `&mut self`, and what is lent is `Sync`.
unsafe impl Sync for Traits {}

impl Traits {
    /// Creates no device and touches no file. The folder is made when it is first needed.
    pub fn new(adapter: &wgpu::Adapter, cache_folder: impl AsRef<Path>) -> Self {
        Self::with_options(adapter, Options::new().cache_folder(cache_folder))
    }

    /// The same, with more choices.
    pub fn with_options(adapter: &wgpu::Adapter, options: Options) -> Self {
        let adapter = adapter.clone();
        let lent = NonNull::from(Box::leak(Box::new(Lent { adapter, options })));
        // SAFETY: it lives, unchanged, until the handle has been closed.
        let Lent { adapter, options } = unsafe { lent.as_ref() };
        let handle = adapter::open(adapter, &options.to_c());
        Self { handle, lent }
    }

    /// Answers for an advice such as `persistent_threads`, or a trait such as `subgroup.width`.
    ///
    /// It returns at once if the answer is known. Otherwise it probes and blocks, within the
    /// [budget](Options::budget), so call it on a thread that may wait.
    ///
    /// # Errors
    ///
    /// Fails if there is no such name, the overrides cannot be read, or the adapter is a no-op one.
    pub fn ask(&self, name: &str) -> Result<Reply, Error> {
        self.ask_many(&[name]).remove(0)
    }

    /// The same for several names, which share one device and one budget. Gives a result for each.
    pub fn ask_many(&self, names: &[impl AsRef<str>]) -> Vec<Result<Reply, Error>> {
        let names: Vec<_> = names.iter().map(|name| c_text(name.as_ref())).collect();
        let pointers: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let count = names.len();
        let mut replies = Vec::with_capacity(count);
        // SAFETY: both arrays have room for `count`, and the call fills every reply.
        unsafe {
            ffi::gputraits_ask_many(self.handle, pointers.as_ptr(), count, replies.as_mut_ptr());
            replies.set_len(count);
        }
        progress::resume_panic();
        replies.iter().map(Reply::from_c).collect()
    }

    /// Answers yes, no or unknown to whether a figure lies in a range, as `32.0..=32.0` or
    /// `32.0..=f64::INFINITY`. It probes as [`ask`](Self::ask) does.
    ///
    /// # Errors
    ///
    /// Fails as `ask` does, and also if the name is not a figure's or the range is empty.
    pub fn ask_range(&self, name: &str, range: RangeInclusive<f64>) -> Result<Reply, Error> {
        let (name, (least, most)) = (c_text(name), range.into_inner());
        // SAFETY: the handle is open, and the name lives through the call.
        let reply = unsafe { ffi::gputraits_ask_range(self.handle, name.as_ptr(), least, most) };
        progress::resume_panic();
        Reply::from_c(&reply)
    }

    /// Makes every call that is asking return within 50 ms, and keeps this value from probing again.
    ///
    /// It takes no lock and allocates nothing, so a signal handler may call it.
    pub fn cancel(&self) {
        // SAFETY: the handle is open.
        unsafe { ffi::gputraits_cancel(self.handle) }
    }

    /// Forgets what was measured on this adapter, and turns on again the probes that are off.
    ///
    /// Gives false if the cache cannot be written, or is in use by a probe.
    #[must_use]
    pub fn reset(&mut self) -> bool {
        // SAFETY: the handle is open, and no other thread is asking.
        unsafe { ffi::gputraits_reset(self.handle) }
    }
}

impl Drop for Traits {
    fn drop(&mut self) {
        // SAFETY: no thread is asking. Unless closing fails, because the driver has hung and is
        // still using the adapter, nothing points into what was lent any more.
        unsafe {
            if ffi::gputraits_close(self.handle) {
                drop(Box::from_raw(self.lent.as_ptr()));
            }
        }
    }
}
