find_package(Threads REQUIRED)

add_library(fault_layer MODULE
  adapter.c commands.c fail.c families.c kernels.c layer.c matrices.c memory.c objects.c queue.c rules.c)
target_include_directories(fault_layer PRIVATE ${PROJECT_SOURCE_DIR}/src/core)
target_link_libraries(fault_layer PRIVATE Threads::Threads)
# Counts of matches must outlast an instance.
target_link_options(fault_layer PRIVATE LINKER:-z,nodelete)
set_target_properties(fault_layer PROPERTIES C_VISIBILITY_PRESET hidden)
file(GENERATE OUTPUT layer.json INPUT layer.json)

foreach(failure crash hang)
  foreach(moment load enumerate)
    set(driver ${failure}_at_${moment})
    add_library(${driver} MODULE broken_driver.c fail.c)
    target_compile_definitions(${driver} PRIVATE FAILURE=${failure} AT_LOAD=$<STREQUAL:${moment},load>)
    set_target_properties(${driver} PROPERTIES C_VISIBILITY_PRESET hidden)
    file(GENERATE OUTPUT drivers/${driver}.json CONTENT "{\"file_format_version\": \"1.0.0\",
  \"ICD\": {\"library_path\": \"$<TARGET_FILE:${driver}>\", \"api_version\": \"1.1.0\"}}\n")
  endforeach()
endforeach()
