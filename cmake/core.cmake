# For a build of the library alone: src/core and probes as the one target gputraits_core. The modules
# that the programs are built from have short names, which a parent project may be using.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/core/*.c probes/*.c)
add_library(gputraits_core STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(gputraits_core BEFORE PUBLIC src/core . probes/include include)
target_link_libraries(gputraits_core PUBLIC gputraits_cjson gputraits_vulkan_headers)
set_target_properties(gputraits_core PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

file(GLOB builtin_files CONFIGURE_DEPENDS db/*.json)
gputraits_embed_files(gputraits_core ${builtin_files})
gputraits_use_kernels(gputraits_core)

# All that the Rust crate's build script needs of CMake.
add_custom_target(gputraits_kernels DEPENDS ${kernel_folder}/digest)
