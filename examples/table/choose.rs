// Chooses a scan from what wgpu says of an adapter.
//
//   gputraits table -o gputraits.rs
//   rustc --edition 2021 choose.rs && ./choose

mod gputraits;

use gputraits::{Adapter, Advice, Answer};

/// Stands in for `wgpu::AdapterInfo`, where the backend is `info.backend.to_str()`.
struct AdapterInfo {
    name: String,
    vendor: u32,
    device: u32,
    driver: String,
    driver_info: String,
    backend: &'static str,
}

fn may_look_back(info: &AdapterInfo) -> bool {
    let adapter = Adapter {
        name: &info.name,
        vendor: info.vendor,
        device: info.device,
        driver: &info.driver,
        driver_info: &info.driver_info,
        backend: info.backend,
        os: std::env::consts::OS,
    };
    gputraits::lookup(&adapter, Advice::LookbackByTicket) == Answer::Yes
}

fn main() {
    for (name, vendor, device, driver, driver_info, backend) in [
        ("NVIDIA H100 80GB HBM3", 0x10de, 0x2330, "NVIDIA", "580.178.04", "vulkan"),
        ("Apple M1 Max", 0, 0, "", "", "metal"),
    ] {
        let (name, driver, driver_info) = (name.into(), driver.into(), driver_info.into());
        let info = AdapterInfo { name, vendor, device, driver, driver_info, backend };
        let scan = if may_look_back(&info) { "single-pass scan" } else { "reduce, then scan" };
        println!("{}: {}", info.name, scan);
    }
}
