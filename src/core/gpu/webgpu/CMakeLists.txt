add_module(gpu_webgpu USES gpu_runtime host_threads)
