find_library(VULKAN_LOADER NAMES vulkan REQUIRED)
find_package(Threads REQUIRED)
add_executable(guest guest.c watch.c)
target_link_libraries(guest PRIVATE gputraits_static ${VULKAN_LOADER} Threads::Threads m)

add_executable(neighbours neighbours.c)
add_dependencies(neighbours table_users) # which generates the table
target_include_directories(neighbours PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(neighbours PRIVATE gputraits_static gputraits_cjson ${CMAKE_DL_LIBS})
