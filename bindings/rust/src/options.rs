//! The choices that are made when a [`Traits`] is opened.

use std::ffi::{CStr, CString};
use std::fmt;
use std::path::Path;
use std::ptr;
use std::time::Duration;

use crate::progress::{self, Callback, Progress};
use crate::{c_text, ffi, Basis};

/// Settings for [`Traits::with_options`](crate::Traits::with_options).
///
/// ```
/// use std::time::Duration;
///
/// let options = gputraits::Options::new()
///     .cache_folder("cache/gputraits")
///     .budget(Duration::from_secs(2))
///     .on_progress(|progress| println!("{:.0}%", 100.0 * progress.fraction));
/// ```
#[derive(Default)]
#[must_use]
pub struct Options {
    cache_folder: Option<CString>,
    overrides: Option<CString>,
    budget_ms: u32,
    accept: u32,
    never_probe: bool,
    ignore_built_in_runs: bool,
    on_progress: Option<Callback>,
}

impl Options {
    /// The defaults. They name no cache folder, and without one nothing is probed.
    pub fn new() -> Self {
        Self::default()
    }

    /// A folder for the library's own files, which is made if it is missing.
    pub fn cache_folder(mut self, folder: impl AsRef<Path>) -> Self {
        // No folder has a zero in its path, so such a path is as good as none.
        self.cache_folder = CString::new(folder.as_ref().as_os_str().as_encoded_bytes()).ok();
        self
    }

    /// The text of an overrides file. A file `overrides.json` in the cache folder counts too.
    pub fn overrides(mut self, json: &str) -> Self {
        self.overrides = Some(c_text(json));
        self
    }

    /// The longest that one call may take to answer. The default is 30 seconds.
    pub fn budget(mut self, budget: Duration) -> Self {
        // To the library, zero means the default.
        self.budget_ms = budget.as_millis().try_into().unwrap_or(u32::MAX).max(1);
        self
    }

    /// Where nothing could be measured, a likely outlook on one of these becomes a yes.
    pub fn accept(mut self, bases: &[Basis]) -> Self {
        self.accept = bases.iter().fold(0, |set, &basis| set | basis as u32);
        self
    }

    /// Answers from overrides, the cache and built-in knowledge alone, and creates no device.
    pub fn never_probe(mut self, never: bool) -> Self {
        self.never_probe = never;
        self
    }

    /// Leaves out the built-in runs of other machines, so that this one is measured.
    pub fn ignore_built_in_runs(mut self, ignore: bool) -> Self {
        self.ignore_built_in_runs = ignore;
        self
    }

    /// Is called on the thread that asks, as each family of probes begins and once at the end.
    ///
    /// If it panics, the call that asked panics once probing is over.
    pub fn on_progress(mut self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Box::new(callback));
        self
    }

    /// The library copies the texts, but keeps the address of the callback.
    pub(crate) fn to_c(&self) -> ffi::Options {
        let text = |text: &Option<CString>| text.as_deref().map_or(ptr::null(), CStr::as_ptr);
        let callback = self.on_progress.as_ref();
        ffi::Options {
            cache_folder: text(&self.cache_folder),
            overrides: text(&self.overrides),
            budget_ms: self.budget_ms,
            accept: self.accept,
            never_probe: self.never_probe,
            ignore_built_in_runs: self.ignore_built_in_runs,
            on_progress: callback.and(Some(progress::relay)),
            context: callback
                .map_or(ptr::null(), ptr::from_ref)
                .cast_mut()
                .cast(),
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Options")
            .field("cache_folder", &self.cache_folder)
            .field("never_probe", &self.never_probe)
            .finish_non_exhaustive()
    }
}
