# Each fuzz_NAME.c is a harness. With GPUTRAITS_FUZZ it is linked to libFuzzer. Otherwise replay.c
# drives it, and the build with AddressSanitizer runs that as a test. Every build compiles them, so
# that a change which breaks one shows at once.
set(quick_runs 3000)

add_compile_definitions(_GNU_SOURCE)
get_property(modules GLOBAL PROPERTY GPUTRAITS_MODULES)
add_library(fuzz_support OBJECT ask.c fuzz.c mutate.c scratch.c)
target_link_libraries(fuzz_support PUBLIC ${modules})
add_library(fuzz_replay OBJECT replay.c)
target_link_libraries(fuzz_replay PUBLIC ${modules})
if(GPUTRAITS_FUZZ) # Following the checks and the mutator would only slow the search.
  target_compile_options(fuzz_support PRIVATE -fno-sanitize=fuzzer-no-link)
endif()

file(GLOB harnesses CONFIGURE_DEPENDS fuzz_*.c)
if(NOT (GPUTRAITS_SERVER AND GPUTRAITS_NETWORK))
  list(FILTER harnesses EXCLUDE REGEX "fuzz_(request|small)\\.c$")
endif()
foreach(source IN LISTS harnesses)
  cmake_path(GET source STEM program)
  string(REPLACE fuzz_ "" name ${program})
  file(GLOB parts CONFIGURE_DEPENDS ${name}/*.c)
  add_executable(${program} ${source} ${parts})
  target_link_libraries(${program} PRIVATE fuzz_support)
  if(GPUTRAITS_FUZZ)
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
    continue()
  endif()
  target_link_libraries(${program} PRIVATE fuzz_replay)
  if(sanitizers MATCHES address)
    file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
    gputraits_test(fuzz.${name} COMMAND ${program} ${quick_runs} ${seeds})
  endif()
endforeach()
target_sources(fuzz_litmus PRIVATE ../unit/canonical.c)

# These two take in a program's own objects, without its main().
if(TARGET fuzz_request)
  target_sources(fuzz_request PRIVATE
    "$<FILTER:$<TARGET_OBJECTS:gputraits-server>,EXCLUDE,/cli/[^/]*$>")
  target_link_libraries(fuzz_request PRIVATE PkgConfig::cmark)
  target_sources(fuzz_small PRIVATE "$<FILTER:$<TARGET_OBJECTS:gputraits>,EXCLUDE,/main\\.c>")
  target_compile_definitions(fuzz_request PRIVATE
    FIRST_REPORTS="${PROJECT_SOURCE_DIR}/db/reports.json")
endif()
