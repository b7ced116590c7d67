add_module(store USES sql files PkgConfig::sqlite PkgConfig::libuv)
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/db/*.sql)
gputraits_embed_files(store ${migrations} queries.sql)
