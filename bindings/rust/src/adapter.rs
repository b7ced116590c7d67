//! What wgpu tells of an adapter, copied as it is. The core decides what it means.

use std::ffi::{c_void, CString};
use std::ptr;

use wgpu::{Backend, DeviceType, Features};

use crate::{c_text, ffi, runtime, seam};

/// Opens the library's handle, which uses the adapter at this address until it is closed.
pub fn open(adapter: &wgpu::Adapter, options: &ffi::Options) -> *mut c_void {
    let (info, limits, features) = (adapter.get_info(), adapter.limits(), adapter.features());
    let [runtime, name, driver, driver_info] = [
        &runtime::name(),
        &info.name,
        &info.driver,
        &info.driver_info,
    ]
    .map(|text| c_text(text));
    let facts = ffi::Facts {
        runtime: runtime.as_ptr(),
        api: match info.backend {
            Backend::Vulkan => c"vulkan".as_ptr(),
            Backend::Metal => c"metal".as_ptr(),
            Backend::Dx12 => c"d3d12".as_ptr(),
            Backend::Gl => c"gl".as_ptr(),
            Backend::Noop | Backend::BrowserWebGpu => ptr::null(),
        },
        os: ptr::null(),
        name: name.as_ptr(),
        driver: driver.as_ptr(),
        driver_info: driver_info.as_ptr(),
        vendor_id: info.vendor,
        device_id: info.device,
        r#type: match info.device_type {
            DeviceType::Other => ffi::AdapterType::Other,
            DeviceType::IntegratedGpu => ffi::AdapterType::Integrated,
            DeviceType::DiscreteGpu => ffi::AdapterType::Discrete,
            DeviceType::VirtualGpu => ffi::AdapterType::Virtual,
            DeviceType::Cpu => ffi::AdapterType::Cpu,
        },
        max_invocations: limits.max_compute_invocations_per_workgroup,
        max_local_size: [
            limits.max_compute_workgroup_size_x,
            limits.max_compute_workgroup_size_y,
            limits.max_compute_workgroup_size_z,
        ],
        max_workgroups: limits.max_compute_workgroups_per_dimension,
        max_shared_bytes: limits.max_compute_workgroup_storage_size,
        max_buffer_bytes: limits.max_buffer_size,
        max_storage_binding_bytes: limits.max_storage_buffer_binding_size,
        min_subgroup_size: info.subgroup_min_size,
        max_subgroup_size: info.subgroup_max_size,
        timestamps: features.contains(Features::TIMESTAMP_QUERY),
        subgroups: features.contains(Features::SUBGROUP),
        f16: features.contains(Features::SHADER_F16),
        // wgpu emulates it where the driver does not have it.
        packed_dot: true,
    };
    let described = ffi::SeamAdapter {
        seam: &seam::SEAM,
        handle: ptr::from_ref(adapter).cast(),
        facts,
    };
    // SAFETY: every text lives through the call, which copies what it keeps.
    unsafe { ffi::gputraits_open_seam(&described, build(features).as_ptr(), options) }
}

/// What may change the kernels' code while the identity stays the same. On Direct3D 12, the
/// features show which of its two shader compilers the application chose.
fn build(features: Features) -> CString {
    c_text(&format!("{:?} {:?}", features.bits(), runtime::build()))
}
