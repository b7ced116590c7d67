add_module(wgpu USES gpu_webgpu PkgConfig::libuv)

# Where an installed program looks for the library, from its own folder.
file(RELATIVE_PATH folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/lib/gputraits)
target_compile_definitions(wgpu PRIVATE WGPU_PACKAGED_FOLDER="${folder}")
