file(GLOB declarations CONFIGURE_DEPENDS */traits.c)
add_module(catalogue SOURCES catalogue.c ${declarations})

file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(REMOVE_ITEM sources ${declarations})
add_module(probes SOURCES run.c ${sources} USES catalogue gpu litmus)
target_include_directories(probes PUBLIC include ${PROJECT_SOURCE_DIR}/include)
gputraits_use_kernels(probes)
