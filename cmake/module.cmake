file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty_main.c CONTENT "int main(void) { return 0; }\n")

# add_module(NAME [SOURCES file...] [USES library...])
#
# A static library of the given sources, by default every C file of this folder. A test build also
# links all of it against USES alone, so that a call across a forbidden boundary fails the build.
# The modules of src/core and probes do not see the headers of the rest of src.
function(add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;USES")
  if(NOT module_SOURCES)
    file(GLOB module_SOURCES CONFIGURE_DEPENDS *.c)
  endif()
  add_library(${name} STATIC ${module_SOURCES})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src/core ${PROJECT_SOURCE_DIR})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  if(NOT folder MATCHES "^(src/core|probes)(/|$)")
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  else() # They go into the shared library too.
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  endif()
  target_link_libraries(${name} PUBLIC ${module_USES})
  set_property(GLOBAL APPEND PROPERTY GPUTRAITS_MODULES ${name})
  if(GPUTRAITS_TESTS)
    add_executable(${name}_boundary ${PROJECT_BINARY_DIR}/empty_main.c $<TARGET_OBJECTS:${name}>)
    target_link_libraries(${name}_boundary PRIVATE ${name})
  endif()
endfunction()
