# What a build of its own, as opposed to a subproject, may choose.
option(GPUTRAITS_TESTS "Build the tests, with warnings as errors" OFF)
option(GPUTRAITS_NETWORK "Build submit and sync, which need libcurl" ON)
set(GPUTRAITS_SANITIZE OFF CACHE STRING
    "Sanitizer: OFF, address (or ON; with UndefinedBehaviorSanitizer), or thread")
option(GPUTRAITS_FUZZ "Link the harnesses of tests/fuzz to libFuzzer, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(GPUTRAITS_PROGRAMS AUTO CACHE STRING
    "Build the programs beside the library: ON, OFF, or AUTO for where SQLite and libuv are found")
if(GPUTRAITS_PROGRAMS STREQUAL AUTO AND NOT GPUTRAITS_TESTS AND NOT GPUTRAITS_SERVER)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(program_libraries QUIET sqlite3 libuv)
  endif()
  if(NOT program_libraries_FOUND)
    message(NOTICE "Building the library alone, since pkg-config does not find SQLite and libuv, "
                   "which the gputraits program needs. docs/installing.md says what to install.")
    set(GPUTRAITS_PROGRAMS OFF)
  endif()
endif()
