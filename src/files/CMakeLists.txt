add_module(files USES report system PkgConfig::sqlite)
