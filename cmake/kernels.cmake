# The kernels as C. probes/FAMILY/NAME.comp becomes FAMILY/NAME.comp.h in kernel_folder, with the
# entry point FAMILY_NAME. A source archive has these files ready made, in prebuilt/kernels.
set(kernel_folder ${PROJECT_BINARY_DIR}/probes/kernels)
set(prebuilt_kernels ${PROJECT_SOURCE_DIR}/prebuilt/kernels)
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/probes probes/*/*.comp)

# A few kernels use GLSL that is newer than the compilers of Debian 12 and Ubuntu 22.04.
set(GPUTRAITS_RECENT_TOOLS "" CACHE PATH
    "A folder with a current glslang and SPIRV-Tools, for the kernels that need them")
set(recent_kernels
    cooperative_matrix/products.comp cooperative_matrix/rate.comp float16/bfloat16.comp)

# A kernel from other sources than its probe's could give a wrong verdict, so the ready-made ones
# count only while the sources are those that they were made from.
include(cmake/kernel_digest.cmake)
gputraits_kernel_digest(${PROJECT_SOURCE_DIR} digest kernel_inputs)
set(prebuilt_is_current OFF)
if(EXISTS ${prebuilt_kernels})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_inputs})
  file(READ ${prebuilt_kernels}/digest prebuilt_digest)
  string(COMPARE EQUAL "${digest}" "${prebuilt_digest}" prebuilt_is_current)
  if(NOT prebuilt_is_current)
    message(NOTICE "Compiling the kernels, since their sources differ from the archive's")
  endif()
endif()

function(gputraits_copy_prebuilt file)
  configure_file(${prebuilt_kernels}/${file} ${kernel_folder}/${file} COPYONLY)
endfunction()

# Sets `able` to whether this glslang has the extensions that the kernel asks for.
function(gputraits_try_glslang glslang kernel)
  if(NOT EXISTS ${glslang})
    message(FATAL_ERROR "There is no ${glslang}; correct GPUTRAITS_RECENT_TOOLS, or unset it")
  endif()
  execute_process(COMMAND ${glslang} --target-env vulkan1.1 -I${PROJECT_SOURCE_DIR}/probes/include
                          -o ${PROJECT_BINARY_DIR}/trial.spv ${PROJECT_SOURCE_DIR}/probes/${kernel}
                  OUTPUT_VARIABLE complaint ERROR_VARIABLE complaint)
  string(FIND "${complaint}" "extension not supported" position)
  string(COMPARE EQUAL ${position} -1 able)
  set(able ${able} PARENT_SCOPE)
endfunction()

# The kernel gets no code, and its probe is skipped.
function(gputraits_leave_out_kernel kernel name)
  message(NOTICE "Leaving out the kernel ${kernel}, since glslang is too old for it. "
                 "docs/installing.md says what to install.")
  file(REMOVE ${kernel_folder}/${kernel}.spv) # So that a current compiler later starts afresh.
  file(CONFIGURE OUTPUT ${kernel_folder}/${kernel}.h CONTENT "#include \"gpu/gpu.h\"
static const struct gpu_code ${name}_code = {
    .entry_point = \"${name}\",
    .wgsl = {.refusal = \"WGSL has no form of a kernel that this build lacks\"},
};
")
endfunction()

function(gputraits_compile_kernel kernel)
  string(REGEX REPLACE "(.*)/(.*)\\.comp" "\\1_\\2" name ${kernel})
  if(kernel IN_LIST recent_kernels)
    if(GPUTRAITS_RECENT_TOOLS)
      set(GPUTRAITS_GLSLANG ${GPUTRAITS_RECENT_TOOLS}/glslang)
      set(GPUTRAITS_SPIRV_VAL ${GPUTRAITS_RECENT_TOOLS}/spirv-val)
      set(GPUTRAITS_SPIRV_DIS ${GPUTRAITS_RECENT_TOOLS}/spirv-dis)
    endif()
    gputraits_try_glslang(${GPUTRAITS_GLSLANG} ${kernel})
    if(NOT able AND prebuilt_is_current)
      gputraits_copy_prebuilt(${kernel}.h)
      return()
    elseif(NOT able)
      gputraits_leave_out_kernel(${kernel} ${name})
      return()
    endif()
  endif()
  set(source ${PROJECT_SOURCE_DIR}/probes/${kernel})
  set(output ${kernel_folder}/${kernel})
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${output}.h BYPRODUCTS ${output}.spv DEPFILE ${output}.d
    DEPENDS ${source} ${PROJECT_SOURCE_DIR}/cmake/kernel.cmake gputraits_wgsl_translator
            ${WGSL_TRANSLATOR}
    COMMAND ${CMAKE_COMMAND} -DGLSLANG=${GPUTRAITS_GLSLANG} -DSPIRV_VAL=${GPUTRAITS_SPIRV_VAL}
            -DSPIRV_DIS=${GPUTRAITS_SPIRV_DIS} -DTRANSLATOR=${WGSL_TRANSLATOR} -DNAME=${name}
            -DSOURCE=${source} -DOUTPUT=${output} -DROOT=${PROJECT_SOURCE_DIR}
            -P ${PROJECT_SOURCE_DIR}/cmake/kernel.cmake
    VERBATIM)
endfunction()

function(gputraits_compile_kernels)
  set(hints HINTS $ENV{VULKAN_SDK}/bin NO_CMAKE_FIND_ROOT_PATH)
  find_program(GPUTRAITS_GLSLANG NAMES glslang glslangValidator ${hints})
  find_program(GPUTRAITS_SPIRV_VAL spirv-val ${hints})
  find_program(GPUTRAITS_SPIRV_DIS spirv-dis ${hints})
  if(NOT (GPUTRAITS_GLSLANG AND GPUTRAITS_SPIRV_VAL AND GPUTRAITS_SPIRV_DIS))
    message(FATAL_ERROR "The kernels need glslang, spirv-val and spirv-dis. Install them "
            "(glslang-tools and spirv-tools on Debian), or use the source archive, unchanged.")
  endif()
  add_subdirectory(${PROJECT_SOURCE_DIR}/tools/wgsl ${PROJECT_BINARY_DIR}/tools/wgsl)
  foreach(kernel IN LISTS kernels)
    gputraits_compile_kernel(${kernel})
  endforeach()

  set(library ${kernel_folder}/wgsl_library.c)
  file(GLOB library_parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/gputraits/*.wgsl)
  add_custom_command(OUTPUT ${library}
    DEPENDS ${library_parts} ${PROJECT_SOURCE_DIR}/cmake/wgsl_library.cmake
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/include/gputraits -DOUTPUT=${library}
            -P ${PROJECT_SOURCE_DIR}/cmake/wgsl_library.cmake
    VERBATIM)
endfunction()

list(TRANSFORM kernels APPEND .h OUTPUT_VARIABLE kernel_files)
list(APPEND kernel_files wgsl_library.c)

# Gives the kernels to the one target that holds the probes.
function(gputraits_use_kernels target)
  if(prebuilt_is_current AND NOT GPUTRAITS_TESTS) # The tests read the compilers' own output.
    foreach(file IN LISTS kernel_files)
      gputraits_copy_prebuilt(${file})
    endforeach()
  else()
    gputraits_compile_kernels()
  endif()
  list(TRANSFORM kernel_files PREPEND ${kernel_folder}/)
  add_custom_command(OUTPUT ${kernel_folder}/digest DEPENDS ${kernel_files} ${kernel_inputs}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${kernel_folder}/digest
            -P ${PROJECT_SOURCE_DIR}/cmake/kernel_digest.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${kernel_files} ${kernel_folder}/digest)
  target_include_directories(${target} SYSTEM PRIVATE ${kernel_folder})
endfunction()
