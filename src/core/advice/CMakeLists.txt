add_module(advice USES report catalogue)
file(GLOB builtin_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/db/*.json)
gputraits_embed_files(advice ${builtin_files})
