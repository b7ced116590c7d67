# The tests that take four seconds or more on an idle host, with a rough time for each. They start
# longest first, so that no core waits at the end. Every other test belongs to the quick tier.
set(long_tests
  cli.source_builds=50 cli.core_alone=15 cli.wgpu=40 cli.wgpu_faults=8 cli.install=10 cli.numeric=8
  cli.browser=45 cli.browser_safety=15 cli.library=20
  lint=60 cli.waiting_faults=40 cli.hangs=35 cli.faults=35 cli.strict_driver=18 cli.waiting=15
  cli.table=20 cli.portability=14 cli.slow_adapter=13 cli.shared_memory=12 cli.subgroup=12
  cli.tiling=11 cli.server_strangers=10 cli.interruption=9 cli.server=8 cli.server_outages=8
  cli.submit=7 cli.server_client_floods=6 cli.check_upgrade=6 cli.glsl_header=6 cli.local_size=6
  cli.server_client_bench=6 cli.litmus_run=6 cli.journal=5 cli.memory_portability=4 cli.damage=4
  cli.published=4 cli.pages=4 cli.server_pages=4 cli.server_downloads=4 cli.wgpu_library=4
  cli.rust=70 cli.naga=10 cli.wgsl_kernels=10)

# gputraits_test(NAME [NEEDS SOURCE...] COMMAND ARGUMENT...)
#
# Adds a test, which is skipped where a source is absent. A source is ../shared or the program of an
# optional package source. That is the only way to skip, so that nothing else goes untested in CI.
function(gputraits_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "NEEDS;COMMAND")
  set(absent "")
  foreach(source IN LISTS test_NEEDS)
    unset(path)
    if(source STREQUAL "../shared")
      set(path ${PROJECT_SOURCE_DIR}/../shared)
    elseif(source MATCHES "^(micromamba|cargo|npm)$")
      find_program(path ${source} NO_CACHE NO_DEFAULT_PATH PATHS ENV PATH)
    else()
      message(FATAL_ERROR "${name} needs ${source}, which is not optional; have scripts/test install it")
    endif()
    if(NOT EXISTS ${path})
      list(APPEND absent ${source})
    endif()
  endforeach()

  if(absent)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "optional, and absent:" ${absent})
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION absent)
  else()
    add_test(NAME ${name} COMMAND ${test_COMMAND})
  endif()

  if(";${long_tests}" MATCHES ";${name}=([0-9]+)")
    set_tests_properties(${name} PROPERTIES COST ${CMAKE_MATCH_1})
  else()
    set_tests_properties(${name} PROPERTIES LABELS quick)
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

if(NOT GPUTRAITS_SANITIZE)
  gputraits_test(lint COMMAND ${PROJECT_SOURCE_DIR}/scripts/lint)
  set_tests_properties(lint PROPERTIES PROCESSORS 2)
endif()
