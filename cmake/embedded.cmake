# gputraits_embed_file(TARGET FILE NAME)
#
# Lets TARGET initialise a byte array from a file: `#include "NAME.inc"` gives the file's bytes and
# a final zero.
function(gputraits_embed_file target source name)
  cmake_path(ABSOLUTE_PATH source)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc)
  add_custom_command(OUTPUT ${output} DEPENDS ${source} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake VERBATIM)
  target_sources(${target} PRIVATE ${output})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# The same for several files, each under its own name.
function(gputraits_embed_files target)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source FILENAME name)
    gputraits_embed_file(${target} ${source} ${name})
  endforeach()
endfunction()
