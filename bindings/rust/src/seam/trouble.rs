//! Turning wgpu's errors, a lost device and panics into values.

use std::any::Any;
use std::future::Future;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};

use crate::ffi::TroubleKind;

#[derive(Clone, Debug)]
pub struct Trouble {
    pub kind: TroubleKind,
    pub reason: String,
}

pub type Outcome<T> = Result<T, Trouble>;

impl Trouble {
    pub fn new(kind: TroubleKind, what: &str, message: impl ToString) -> Self {
        // wgpu's messages are indented lines, and a reason is one line.
        let message = message.to_string();
        let words: Vec<_> = message.split_whitespace().collect();
        let reason = format!("{what}: {}", words.join(" "));
        Self { kind, reason }
    }

    /// Probes may hold a refusal against the adapter, so only what its compiler did is one.
    fn of_error(error: wgpu::Error) -> Self {
        let (kind, what) = match error {
            wgpu::Error::Internal { .. } => (TroubleKind::Refused, "an error in wgpu"),
            wgpu::Error::Validation { .. } => (TroubleKind::Invalid, "an error in wgpu"),
            wgpu::Error::OutOfMemory { .. } => (TroubleKind::Invalid, "a lack of memory in wgpu"),
        };
        Self::new(kind, what, error)
    }

    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let message = match payload.downcast_ref::<String>() {
            Some(text) => text,
            None => *payload.downcast_ref::<&str>().unwrap_or(&"no message"),
        };
        Self::new(TroubleKind::Abandoned, "wgpu panicked", message)
    }

    /// wgpu also gives up a device when memory runs out, which is not the adapter's fault.
    fn of_loss(message: String) -> Self {
        if message == wgpu::hal::DeviceError::Lost.to_string() {
            Self::new(TroubleKind::Lost, "the device was lost", message)
        } else {
            Self::new(TroubleKind::Abandoned, "wgpu gave up the device", message)
        }
    }
}

/// Whatever the work was changing may be left half done, so a panic abandons the device.
pub fn contain<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(Trouble::of_panic(&*payload)))
}

pub fn contain_drop<T>(object: T) -> Outcome<()> {
    contain(|| {
        drop(object);
        Ok(())
    })
}

/// Outside a browser, wgpu's futures are ready as soon as they are made.
pub fn ready<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("a future of wgpu was not ready at once"),
    }
}

/// A device, and what has ended its use, if anything has. Clones share both.
#[derive(Clone)]
pub struct Watched {
    device: wgpu::Device,
    ending: Arc<OnceLock<Trouble>>,
}

impl Watched {
    pub fn new(device: wgpu::Device) -> Self {
        let ending = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (ending.clone(), ending.clone());
        device.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| Trouble::of_loss(message));
        });
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error
                .get_or_init(|| Trouble::new(TroubleKind::Abandoned, "an error in wgpu", error));
        }));
        Self { device, ending }
    }

    /// Runs the work, and fails if wgpu has any complaint about it, or about the device.
    pub fn attempt<T>(&self, work: impl FnOnce(&wgpu::Device) -> Outcome<T>) -> Outcome<T> {
        self.check()?;
        let outcome = contain(|| self.in_error_scopes(work));
        if let Err(trouble) = &outcome {
            self.note(trouble);
        }
        self.check()?;
        outcome
    }

    /// A lost or abandoned device fails every later attempt.
    pub fn note(&self, trouble: &Trouble) {
        if matches!(trouble.kind, TroubleKind::Lost | TroubleKind::Abandoned) {
            self.ending.get_or_init(|| trouble.clone());
        }
    }

    fn check(&self) -> Outcome<()> {
        self.ending.get().cloned().map_or(Ok(()), Err)
    }

    fn in_error_scopes<T>(&self, work: impl FnOnce(&wgpu::Device) -> Outcome<T>) -> Outcome<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        // Making an object can fail in any way, but using it afterwards is only ever invalid. So
        // the scope that is popped last has the first cause.
        let scopes = [OutOfMemory, Internal, Validation].map(|of| self.device.push_error_scope(of));
        let outcome = work(&self.device);
        let errors = scopes.into_iter().rev().map(|scope| ready(scope.pop()));
        let error = errors.flatten().last();
        let value = outcome?;
        error.map_or(Ok(value), |error| Err(Trouble::of_error(error)))
    }
}
