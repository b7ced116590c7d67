add_module(gpu USES report host)
add_subdirectory(vulkan)
