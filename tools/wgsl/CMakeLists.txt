# The translator runs during the build, so a cross build compiles it for this machine instead.
# WGSL_TRANSLATOR is its path.
file(GLOB sources CONFIGURE_DEPENDS *.c)
set(includes ${PROJECT_SOURCE_DIR}/src/core)
if(CMAKE_CROSSCOMPILING)
  find_program(GPUTRAITS_HOST_CC NAMES cc gcc clang REQUIRED NO_CMAKE_FIND_ROOT_PATH
               DOC "A C compiler for the machine that runs the build")
  file(GLOB headers CONFIGURE_DEPENDS *.h)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/spirv-to-wgsl)
  if(CMAKE_HOST_WIN32)
    string(APPEND program .exe)
  endif()
  add_custom_command(OUTPUT ${program} DEPENDS ${sources} ${headers} ${includes}/gpu/wgsl_names.h
    COMMAND ${GPUTRAITS_HOST_CC} -std=c11 -O1 -I${includes} -o ${program} ${sources} VERBATIM)
  add_custom_target(gputraits_wgsl_translator DEPENDS ${program})
else()
  add_executable(gputraits_wgsl_translator ${sources})
  set_target_properties(gputraits_wgsl_translator PROPERTIES OUTPUT_NAME spirv-to-wgsl)
  target_include_directories(gputraits_wgsl_translator PRIVATE ${includes})
  set(program $<TARGET_FILE:gputraits_wgsl_translator>)
endif()
set(WGSL_TRANSLATOR ${program} PARENT_SCOPE)
