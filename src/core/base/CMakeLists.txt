add_module(base USES m PkgConfig::libuv PkgConfig::sqlite)
