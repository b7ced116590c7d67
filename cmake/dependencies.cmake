# What the library needs, as gputraits_cjson, gputraits_vulkan_headers and system_libraries.
set(THREADS_PREFER_PTHREAD_FLAG ON)
if(WIN32)
  set(system_libraries "")
else()
  find_package(Threads REQUIRED)
  set(system_libraries ${CMAKE_THREAD_LIBS_INIT} m)
endif()

# cJSON is compiled in where its source is at hand, as it is in the source archive.
set(GPUTRAITS_CJSON_SOURCE "" CACHE PATH "A folder that holds cJSON.c, to compile it in")
if(GPUTRAITS_CJSON_SOURCE)
  set(cjson_source ${GPUTRAITS_CJSON_SOURCE})
elseif(EXISTS ${PROJECT_SOURCE_DIR}/prebuilt/cjson)
  set(cjson_source ${PROJECT_SOURCE_DIR}/prebuilt/cjson)
else()
  set(cjson_source "")
endif()
if(cjson_source)
  add_library(gputraits_cjson STATIC EXCLUDE_FROM_ALL ${cjson_source}/cJSON.c)
  target_include_directories(gputraits_cjson SYSTEM PUBLIC ${cjson_source})
  # The program around the library may have set a locale whose numbers have a comma.
  target_compile_definitions(gputraits_cjson PUBLIC CJSON_HIDE_SYMBOLS PRIVATE ENABLE_LOCALES)
  target_compile_options(gputraits_cjson PRIVATE -w)
  set_target_properties(gputraits_cjson PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
else()
  find_path(GPUTRAITS_CJSON_INCLUDE_DIR cJSON.h PATH_SUFFIXES cjson)
  find_library(GPUTRAITS_CJSON_LIBRARY cjson)
  if(NOT GPUTRAITS_CJSON_INCLUDE_DIR OR NOT GPUTRAITS_CJSON_LIBRARY)
    message(FATAL_ERROR "cJSON was not found. Install it (libcjson-dev on Debian), set "
            "GPUTRAITS_CJSON_SOURCE to a folder that holds cJSON.c, or use the source archive.")
  endif()
  add_library(gputraits_cjson INTERFACE)
  target_include_directories(gputraits_cjson SYSTEM INTERFACE ${GPUTRAITS_CJSON_INCLUDE_DIR})
  target_link_libraries(gputraits_cjson INTERFACE ${GPUTRAITS_CJSON_LIBRARY})
endif()

# The parent's own copy of the headers comes first. The loader is never linked.
add_library(gputraits_vulkan_headers INTERFACE)
if(TARGET Vulkan::Headers AND NOT VULKAN_INCLUDE_DIR)
  target_link_libraries(gputraits_vulkan_headers INTERFACE Vulkan::Headers)
  return()
endif()
set(vulkan_headers NOTFOUND)
find_path(vulkan_headers vulkan/vulkan_core.h NO_CACHE
          HINTS ${VULKAN_INCLUDE_DIR} ${Vulkan_INCLUDE_DIR} $ENV{VULKAN_SDK}/include
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_path(vulkan_headers vulkan/vulkan_core.h NO_CACHE)
if(NOT vulkan_headers)
  message(FATAL_ERROR "Vulkan's headers were not found. Install them (libvulkan-dev on Debian), "
          "or set VULKAN_INCLUDE_DIR to the folder that holds vulkan/.")
endif()
target_include_directories(gputraits_vulkan_headers SYSTEM INTERFACE ${vulkan_headers})
