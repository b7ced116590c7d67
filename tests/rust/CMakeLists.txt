# The crate's build script compiles its C front. Here that gets the project's warnings and linters.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bindings/rust/front/*.c)
add_library(rust_front OBJECT ${sources})
target_include_directories(rust_front PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rust_front PRIVATE ask gpu_runtime)
