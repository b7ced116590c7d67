# libgputraits, as the targets gputraits_shared and gputraits_static. Each shows only the symbols that
# start with gputraits_, so that a program may have its own copy of anything that is inside.
file(GLOB sources CONFIGURE_DEPENDS *.c)
set(core_modules ask survey schedule probes litmus advice gpu_vulkan gpu report catalogue text
                 host_threads host base)
list(TRANSFORM core_modules REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE core_objects)
find_package(Threads REQUIRED)
set(system_libraries PkgConfig::cjson Threads::Threads m)

# Compiled for each form, since a DLL's functions are declared otherwise.
foreach(form IN ITEMS shared static)
  add_library(library_${form}_objects OBJECT ${sources})
  target_include_directories(library_${form}_objects PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(library_${form}_objects PRIVATE ask gpu_vulkan)
  set_target_properties(library_${form}_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endforeach()
target_compile_definitions(library_shared_objects PRIVATE GPUTRAITS_BUILDING_SHARED)

add_library(gputraits_shared SHARED $<TARGET_OBJECTS:library_shared_objects> ${core_objects})
# Before 1.0, a minor version may add members to the public structures.
set_target_properties(gputraits_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# An archive's members see each other only through global symbols. So they are linked into one
# object, whose other symbols can then be made local.
set(whole ${CMAKE_CURRENT_BINARY_DIR}/gputraits${CMAKE_C_OUTPUT_EXTENSION})
set(parts $<TARGET_OBJECTS:library_static_objects> ${core_objects})
if(APPLE) # Its linker makes hidden symbols local.
  set(hide "")
else()
  set(hide COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=gputraits_* ${whole})
endif()
add_custom_command(OUTPUT ${whole} DEPENDS library_static_objects ${core_modules} ${parts}
  COMMAND ${CMAKE_LINKER} -r -o ${whole} ${parts} ${hide} COMMAND_EXPAND_LISTS VERBATIM)
add_library(gputraits_static STATIC ${whole})

foreach(target IN ITEMS gputraits_shared gputraits_static)
  target_link_libraries(${target} PRIVATE ${system_libraries})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME gputraits LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
