file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(gputraits ${sources})
target_link_libraries(gputraits PRIVATE
  cmdline
  describe
  gather
  html
  litmus
  output
  store
  supervisor
  worker
)
if(GPUTRAITS_NETWORK)
  file(GLOB network_sources CONFIGURE_DEPENDS network/*.c)
  target_sources(gputraits PRIVATE ${network_sources})
  target_link_libraries(gputraits PRIVATE crowd_client)
endif()
if(WIN32)
  enable_language(RC)
  target_sources(gputraits PRIVATE windows/gputraits.rc)
  set_source_files_properties(windows/gputraits.rc PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/windows/gputraits.manifest)
  # A driver's compiler gets as much stack as on Linux.
  target_link_options(gputraits PRIVATE -static LINKER:--stack,8388608)
endif()
set_target_properties(gputraits PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS gputraits)
