add_module(instance USES gpu_vulkan PkgConfig::libuv ${CMAKE_DL_LIBS})
