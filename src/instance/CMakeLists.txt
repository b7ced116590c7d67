add_module(instance USES gpu_vulkan wgpu PkgConfig::libuv ${CMAKE_DL_LIBS})
