add_module(system USES base PkgConfig::libuv)
