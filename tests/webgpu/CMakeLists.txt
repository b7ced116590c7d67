add_executable(misuse_wgpu misuse_wgpu.c)
target_link_libraries(misuse_wgpu PRIVATE instance)

# Each stands for a release of wgpu-native that the program must not call.
foreach(version IN ITEMS 0x1d000101 0x1b000200)
  add_library(wgpu_${version} MODULE other_version.c)
  target_compile_definitions(wgpu_${version} PRIVATE VERSION=${version})
endforeach()
