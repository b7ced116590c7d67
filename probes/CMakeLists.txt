file(GLOB declarations CONFIGURE_DEPENDS */traits.c)
add_module(catalogue SOURCES catalogue.c ${declarations})

find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)
find_program(SPIRV_VAL spirv-val REQUIRED)
find_program(SPIRV_DIS spirv-dis REQUIRED)
add_subdirectory(${PROJECT_SOURCE_DIR}/tools/wgsl ${PROJECT_BINARY_DIR}/tools/wgsl)

# FAMILY/NAME.comp becomes kernels/FAMILY/NAME.comp.h, with the entry point FAMILY_NAME.
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.comp)
set(headers "")
foreach(kernel IN LISTS kernels)
  string(REGEX REPLACE "(.*)/(.*)\\.comp" "\\1_\\2" name ${kernel})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/kernels/${kernel})
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${output}.h BYPRODUCTS ${output}.spv DEPFILE ${output}.d
    DEPENDS ${kernel} ${PROJECT_SOURCE_DIR}/cmake/kernel.cmake wgsl_translator ${WGSL_TRANSLATOR}
    COMMAND ${CMAKE_COMMAND} -DGLSLANG=${GLSLANG} -DSPIRV_VAL=${SPIRV_VAL} -DNAME=${name}
            -DSPIRV_DIS=${SPIRV_DIS} -DTRANSLATOR=${WGSL_TRANSLATOR}
            -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${kernel} -DOUTPUT=${output}
            -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/kernel.cmake
    VERBATIM)
  list(APPEND headers ${output}.h)
endforeach()

set(library ${CMAKE_CURRENT_BINARY_DIR}/kernels/wgsl_library.c)
file(GLOB library_parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/gputraits/*.wgsl)
add_custom_command(OUTPUT ${library}
  DEPENDS ${library_parts} ${PROJECT_SOURCE_DIR}/cmake/wgsl_library.cmake
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/include/gputraits -DOUTPUT=${library}
          -P ${PROJECT_SOURCE_DIR}/cmake/wgsl_library.cmake
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(REMOVE_ITEM sources ${declarations})
add_module(probes SOURCES run.c ${sources} ${headers} ${library} USES catalogue gpu litmus)
target_include_directories(probes PUBLIC include ${PROJECT_SOURCE_DIR}/include)
target_include_directories(probes SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/kernels)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/gputraits TYPE INCLUDE COMPONENT glsl)
