find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
add_module(gpu_vulkan USES gpu host_threads)
target_include_directories(gpu_vulkan SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR})
