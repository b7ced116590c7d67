# The examples link the loader, as most programs do.
find_library(VULKAN_LOADER NAMES vulkan REQUIRED)
add_executable(first_launch ${PROJECT_SOURCE_DIR}/examples/first_launch/first_launch.c)
target_link_libraries(first_launch PRIVATE gputraits_shared ${VULKAN_LOADER})

add_executable(diffuse ${PROJECT_SOURCE_DIR}/examples/grid/diffuse.c)
target_include_directories(diffuse PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(diffuse PRIVATE ${VULKAN_LOADER})
