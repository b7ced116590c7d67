# The table of files in pages/files.c.

# serve_files(PREFIX FOLDER NAME...)
#
# Adds FOLDER/NAME as PREFIX/NAME. A name that ends in a slash stands for all the files below it.
function(serve_files prefix folder)
  cmake_path(ABSOLUTE_PATH folder)
  foreach(name IN LISTS ARGN)
    set(found ${name})
    if(name MATCHES "/$")
      file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/${name}*)
    endif()
    foreach(file IN LISTS found)
      list(APPEND served_paths ${prefix}/${file})
      list(APPEND served_sources ${folder}/${file})
    endforeach()
  endforeach()
  set(served_paths ${served_paths} PARENT_SCOPE)
  set(served_sources ${served_sources} PARENT_SCOPE)
endfunction()

# Adds, for each file that was added under PREFIX, its gzip form as NAME.gz.
function(serve_compressed prefix)
  find_program(GZIP gzip REQUIRED)
  foreach(path source IN ZIP_LISTS served_paths served_sources)
    if(path MATCHES "^${prefix}/")
      string(MAKE_C_IDENTIFIER ${path} name)
      set(compressed ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz)
      add_custom_command(OUTPUT ${compressed} DEPENDS ${source}
                         COMMAND ${GZIP} -9nc ${source} > ${compressed} VERBATIM)
      list(APPEND paths ${path}.gz)
      list(APPEND sources ${compressed})
    endif()
  endforeach()
  set(served_paths ${served_paths} ${paths} PARENT_SCOPE)
  set(served_sources ${served_sources} ${sources} PARENT_SCOPE)
endfunction()

# Writes site_files.inc, with all the files that were added.
function(embed_served_files target)
  foreach(path source IN ZIP_LISTS served_paths served_sources)
    string(MAKE_C_IDENTIFIER ${path} array)
    gputraits_embed_file(${target} ${source} ${array})
    string(APPEND arrays "static const unsigned char ${array}[] = {\n#include \"${array}.inc\"\n};\n")
    string(APPEND rows "{\"${path}\", ${array}, sizeof ${array} - 1},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/site_files.inc
    CONTENT "${arrays}static const struct file site_files[] = {\n${rows}};\n")
endfunction()
