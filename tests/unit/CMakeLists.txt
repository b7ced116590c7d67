# Each test_NAME.c is a program of its own, and the other C files are shared by all of them.
pkg_check_modules(check REQUIRED IMPORTED_TARGET check)
get_property(modules GLOBAL PROPERTY GPUTRAITS_MODULES)
file(GLOB tests CONFIGURE_DEPENDS test_*.c)
file(GLOB support CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM support ${tests})
if(NOT GPUTRAITS_SERVER)
  list(FILTER tests EXCLUDE REGEX "test_server[^/]*$")
endif()

add_library(unit_support STATIC ${support})
target_link_libraries(unit_support PUBLIC ${modules} PkgConfig::check)

foreach(source IN LISTS tests)
  cmake_path(GET source STEM program)
  string(REPLACE test_ unit. name ${program})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE unit_support)
  gputraits_test(${name} COMMAND ${program})
endforeach()

find_package(Threads REQUIRED)
target_link_libraries(test_memory PRIVATE Threads::Threads)
target_link_options(test_memory PRIVATE LINKER:--wrap=calloc,--wrap=realloc,--wrap=free)
