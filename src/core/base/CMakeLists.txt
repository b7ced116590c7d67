add_module(base USES ${system_libraries})
