# The modules, and the programs and the library that are made of them.
find_package(PkgConfig REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv>=1.43)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.37)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  pkg_check_modules(server_libraries QUIET libmicrohttpd>=0.9.71 libpq>=14 libzstd libcmark-gfm)
endif()
option(GPUTRAITS_SERVER "Build gputraits-server; by default, where its libraries are found"
       ${server_libraries_FOUND})

include(GNUInstallDirs)
include(cmake/module.cmake)

file(GLOB modules CONFIGURE_DEPENDS src/core/*/CMakeLists.txt src/*/CMakeLists.txt probes/CMakeLists.txt)
foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
include(cmake/install.cmake)
