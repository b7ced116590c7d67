# libgputraits, as the targets gputraits::shared and gputraits::static. Each shows only the symbols
# that start with gputraits_, so that a program may have its own copy of anything that is inside.
file(GLOB sources CONFIGURE_DEPENDS *.c)
if(TARGET gputraits_core)
  set(core_modules gputraits_core)
else()
  set(core_modules ask survey schedule probes litmus advice gpu_vulkan gpu_webgpu gpu_runtime gpu
                   report catalogue text host_threads host base)
endif()
set(needed ${system_libraries})
if(cjson_source)
  list(APPEND core_modules gputraits_cjson)
else()
  list(PREPEND needed $<BUILD_INTERFACE:${GPUTRAITS_CJSON_LIBRARY}> $<INSTALL_INTERFACE:cjson>)
endif()
list(TRANSFORM core_modules REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE core_objects)

# An archive's members see each other only through global symbols. So they are linked into one
# object, whose other symbols can then be made local. On Windows only GNU's linker can do that, and
# Apple's does it for one architecture.
set(forms shared)
if(NOT (WIN32 AND NOT CMAKE_C_COMPILER_ID STREQUAL GNU) AND NOT CMAKE_OSX_ARCHITECTURES MATCHES ";")
  list(APPEND forms static)
endif()

# Compiled for each form, since a DLL's functions are declared otherwise.
foreach(form IN LISTS forms)
  add_library(gputraits_${form}_objects OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(gputraits_${form}_objects BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(gputraits_${form}_objects PRIVATE ${core_modules})
  set_target_properties(gputraits_${form}_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endforeach()
target_compile_definitions(gputraits_shared_objects PRIVATE GPUTRAITS_BUILDING_SHARED)

add_library(gputraits_shared SHARED $<TARGET_OBJECTS:gputraits_shared_objects> ${core_objects})
# Before 1.0, a minor version may add members to the public structures.
set_target_properties(gputraits_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(MINGW) # The names that MSVC gives, and no need of the compiler's own DLLs.
  set_target_properties(gputraits_shared PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  target_link_options(gputraits_shared PRIVATE -static)
endif()

if(static IN_LIST forms)
  set(whole ${CMAKE_CURRENT_BINARY_DIR}/gputraits$<CONFIG>${CMAKE_C_OUTPUT_EXTENSION})
  set(parts $<TARGET_OBJECTS:gputraits_static_objects> ${core_objects})
  if(APPLE) # Its linker makes hidden symbols local.
    set(hide "")
  else()
    set(hide COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=gputraits_* ${whole})
  endif()
  add_custom_command(OUTPUT ${whole} DEPENDS gputraits_static_objects ${core_modules} ${parts}
    COMMAND ${CMAKE_LINKER} -r -o ${whole} ${parts} ${hide} COMMAND_EXPAND_LISTS VERBATIM)
  add_library(gputraits_static STATIC ${whole})
endif()

add_custom_target(gputraits_libraries)
foreach(form IN LISTS forms)
  set(target gputraits_${form})
  add_library(gputraits::${form} ALIAS ${target})
  add_dependencies(gputraits_libraries ${target})
  target_link_libraries(${target} PRIVATE ${needed})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME gputraits LINKER_LANGUAGE C)
  if(PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  elseif(NOT GPUTRAITS_INSTALL) # A parent builds the form that it links.
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()

if(BUILD_SHARED_LIBS OR NOT TARGET gputraits_static)
  add_library(gputraits::gputraits ALIAS gputraits_shared)
else()
  add_library(gputraits::gputraits ALIAS gputraits_static)
endif()
