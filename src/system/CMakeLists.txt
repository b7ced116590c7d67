add_module(system USES host PkgConfig::libuv)
