add_executable(run_diffuse run_diffuse.c)
target_link_libraries(run_diffuse PRIVATE probes instance)

# The examples link the loader, as most programs do.
find_library(VULKAN_LOADER NAMES vulkan REQUIRED)
add_executable(first_launch ${PROJECT_SOURCE_DIR}/examples/first_launch/first_launch.c)
target_link_libraries(first_launch PRIVATE gputraits_shared ${VULKAN_LOADER})
