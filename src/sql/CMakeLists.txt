add_module(sql USES report PkgConfig::sqlite PkgConfig::libuv)
