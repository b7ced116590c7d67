//! A panic anywhere inside wgpu. It logs each call that it is given, so a logger can cause one.

mod common;

use std::fs;
use std::sync::Mutex;

use common::{adapter, new_cache, options, QUICK_TO_PROBE};
use gputraits::{Answer, Traits};

/// Panics at the first line that starts with its text.
struct Tripwire(Mutex<Option<&'static str>>);

static TRIPWIRE: Tripwire = Tripwire(Mutex::new(None));

impl log::Log for Tripwire {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        let line = record.args().to_string();
        let mut wanted = self.0.lock().unwrap();
        let tripped = wanted.take_if(|start| line.starts_with(*start));
        drop(wanted);
        assert!(tripped.is_none(), "tripped");
    }

    fn flush(&self) {}
}

#[test]
fn a_panic_in_wgpu_gives_an_error_and_never_a_pass() {
    let adapter = adapter();
    log::set_logger(&TRIPWIRE).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    for (index, call) in [
        "Adapter::request_device",
        "Device::create_buffer",
        "Device::create_shader_module",
        "Device::create_compute_pipeline",
        "Device::create_bind_group ",
        "Queue::write_buffer",
        "Queue::submit",
        "Buffer::map_async",
        "Device::poll",
        "Buffer::get_mapped_range",
        "Buffer::unmap",
    ]
    .into_iter()
    .enumerate()
    {
        *TRIPWIRE.0.lock().unwrap() = Some(call);
        let cache = new_cache(&index.to_string());
        let traits = Traits::with_options(&adapter, options(&cache));
        let reply = traits.ask(QUICK_TO_PROBE).unwrap();
        drop(traits);
        assert_eq!(*TRIPWIRE.0.lock().unwrap(), None, "wgpu never logged it");
        assert_eq!(reply.answer, Answer::Unknown, "{call}");
        assert!(reply.reason.contains("wgpu panicked"), "{call}: {reply:?}");
        for file in fs::read_dir(cache).unwrap() {
            let text = fs::read_to_string(file.unwrap().path()).unwrap();
            assert!(!text.contains("\"holds\""), "{call}: {text}");
        }
    }
}
