add_module(host SOURCES host.c USES base)
find_package(Threads REQUIRED)
add_module(host_threads SOURCES thread.c USES base Threads::Threads)
