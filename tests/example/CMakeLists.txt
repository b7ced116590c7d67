add_executable(run_diffuse run_diffuse.c)
target_link_libraries(run_diffuse PRIVATE probes instance)
