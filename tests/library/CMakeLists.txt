find_library(VULKAN_LOADER NAMES vulkan REQUIRED)
find_package(Threads REQUIRED)
add_executable(guest guest.c watch.c)
target_link_libraries(guest PRIVATE gputraits_static ${VULKAN_LOADER} Threads::Threads)
