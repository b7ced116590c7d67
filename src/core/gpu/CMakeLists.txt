add_module(gpu USES report host)
add_subdirectory(vulkan)
add_subdirectory(runtime)
add_subdirectory(webgpu)
