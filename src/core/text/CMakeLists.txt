add_module(text USES base PkgConfig::cjson)
