if(NOT GPUTRAITS_SERVER)
  return()
endif()

pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd>=0.9.71)
pkg_check_modules(postgres REQUIRED IMPORTED_TARGET GLOBAL libpq>=14)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(cmark REQUIRED IMPORTED_TARGET GLOBAL libcmark-gfm)
find_package(Threads REQUIRED)
add_compile_definitions(_GNU_SOURCE)

include(pages/files.cmake)

foreach(part IN ITEMS store pool http api pages cli)
  file(GLOB ${part}_sources CONFIGURE_DEPENDS ${part}/*.c)
endforeach()

add_module(server_store SOURCES ${store_sources}
  USES crowd_protocol sql PkgConfig::postgres PkgConfig::zstd ${CMAKE_THREAD_LIBS_INIT})
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/db/server/*.sql)
gputraits_embed_files(server_store ${migrations} store/queries.sql store/sqlite.sql store/postgres.sql)

add_module(server_pool SOURCES ${pool_sources} USES server_store)

add_module(server_http SOURCES ${http_sources} USES server_store output PkgConfig::microhttpd)

add_executable(gputraits-server ${api_sources} ${pages_sources} ${cli_sources})
gputraits_embed_files(gputraits-server ${PROJECT_SOURCE_DIR}/schema/openapi.json)
serve_files(text pages/text ./)
serve_files(manual ${PROJECT_SOURCE_DIR} README.md CHANGELOG.md LICENSE docs/ schema/)
if(GPUTRAITS_WEB_SOURCES)
  set(bindings ${PROJECT_SOURCE_DIR}/bindings/web)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${bindings} ${bindings}/*.js ${bindings}/page/*.js)
  serve_files(web ${bindings} ${scripts})
  serve_files(web ${PROJECT_BINARY_DIR}/web gputraits.wasm LICENSE)
  serve_compressed(web)
  serve_files(text ${bindings}/page panel.html)
  add_dependencies(gputraits-server web)
endif()
embed_served_files(gputraits-server)
target_link_libraries(gputraits-server PRIVATE
  cmdline describe html server_http server_pool PkgConfig::cmark)
set_target_properties(gputraits-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS gputraits-server COMPONENT server)
install(FILES gputraits-server.service DESTINATION lib/systemd/system COMPONENT server)
