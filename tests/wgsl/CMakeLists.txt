file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/probes
     ${PROJECT_SOURCE_DIR}/probes/*/*.comp)
list(TRANSFORM kernels REPLACE ".+" "#include \"\\0.h\"\n" OUTPUT_VARIABLE includes)
list(TRANSFORM kernels REPLACE "(.*)/(.*)\\.comp" "&\\1_\\2_code," OUTPUT_VARIABLE codes)
string(CONCAT content ${includes} "static const struct gpu_code *const codes[] = {" ${codes} "};\n")
file(CONFIGURE OUTPUT generated/every_kernel.h CONTENT "${content}")

foreach(program IN ITEMS print_kernels print_spirv)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE probes)
  target_include_directories(${program} SYSTEM PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/generated ${kernel_folder})
endforeach()

add_executable(probe_without_fences probe_without_fences.c)
target_link_libraries(probe_without_fences PRIVATE probes instance)
