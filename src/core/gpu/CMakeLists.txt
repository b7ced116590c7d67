find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)
add_module(gpu USES report system ${CMAKE_DL_LIBS})
target_include_directories(gpu SYSTEM PRIVATE ${VOLK_INCLUDE_DIR})
