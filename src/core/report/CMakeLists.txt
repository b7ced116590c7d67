add_module(report USES base catalogue PkgConfig::cjson PkgConfig::libuv)
