add_module(gpu_runtime USES gpu)
