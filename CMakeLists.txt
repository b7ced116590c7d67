cmake_minimum_required(VERSION 3.21)
project(gputraits VERSION 0.2.0 LANGUAGES C)

option(GPUTRAITS_TESTS "Build the tests, with warnings as errors" OFF)
option(GPUTRAITS_NETWORK "Build submit and sync, which need libcurl" ON)
set(GPUTRAITS_SANITIZE OFF CACHE STRING
    "Sanitizer: OFF, address (or ON; with UndefinedBehaviorSanitizer), or thread")
option(GPUTRAITS_FUZZ "Link the harnesses of tests/fuzz to libFuzzer, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${GPUTRAITS_TESTS})
set(CMAKE_C_FLAGS_RELEASE -O2) # Without NDEBUG: the assertions guard verdicts.

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings)
if(MINGW) # Its GCC knows only the printf of before C99, and warns of its own isfinite().
  add_compile_options(-Wno-format -Wno-float-conversion)
endif()
add_compile_definitions(GPUTRAITS_VERSION="${PROJECT_VERSION}")
if(GPUTRAITS_SANITIZE)
  if(GPUTRAITS_SANITIZE STREQUAL thread)
    set(sanitizers thread)
  elseif(GPUTRAITS_SANITIZE MATCHES "^(address|ON)$")
    set(sanitizers address,undefined)
    add_compile_definitions(GPUTRAITS_ADDRESS_SANITIZER)
  else()
    message(FATAL_ERROR "GPUTRAITS_SANITIZE is ${GPUTRAITS_SANITIZE}; use OFF, address or thread")
  endif()
  add_compile_options(-O1 -g -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${sanitizers})
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Both programs read strangers' input, and Debian's compiler does none of this unasked.
  add_compile_options(-fstack-protector-strong
                      "$<$<CONFIG:Release>:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2>")
  add_link_options(LINKER:-z,relro,-z,now)
endif()
if(GPUTRAITS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson>=1.7.13)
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

if(GPUTRAITS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
