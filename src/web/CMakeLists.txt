# The core as a WebAssembly module, and with bindings/web a site of static files, in web/ of the
# build. docs/browser.md says what it needs.
set(GPUTRAITS_WEB_SOURCES "" CACHE PATH
    "A folder with the sources cjson-*/ and libsodium-*/. With it, the WebAssembly module is built")

file(GLOB own_sources CONFIGURE_DEPENDS *.c)
if(GPUTRAITS_TESTS) # So that warnings and linters reach these files too.
  add_library(web_natively OBJECT ${own_sources})
  target_link_libraries(web_natively PRIVATE crowd_protocol probes)
endif()
if(NOT GPUTRAITS_WEB_SOURCES)
  return()
endif()

find_program(WASM_CLANG clang REQUIRED)
find_program(WASM_OPT wasm-opt REQUIRED)
file(GLOB cjson ${GPUTRAITS_WEB_SOURCES}/cjson-*/cJSON.c)
file(GLOB sodium ${GPUTRAITS_WEB_SOURCES}/libsodium-*/src/libsodium)
if(NOT cjson OR NOT sodium)
  message(FATAL_ERROR "${GPUTRAITS_WEB_SOURCES} lacks cjson-*/ or libsodium-*/; run scripts/build-web")
endif()
cmake_path(GET cjson PARENT_PATH cjson_folder)

# libsodium's configure script would write this, and nothing here reads it.
file(CONFIGURE OUTPUT include/sodium/version.h CONTENT "")
set(common --target=wasm32-wasi -Oz -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
    -I${cjson_folder} -isystem ${sodium}/include -isystem ${CMAKE_CURRENT_BINARY_DIR}/include)

# compile_for_web(SOURCES file... FLAGS flag... [DEPENDS target...]) adds to `objects`.
function(compile_for_web)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" "SOURCES;FLAGS;DEPENDS")
  foreach(source IN LISTS given_SOURCES)
    cmake_path(GET source STEM stem)
    string(MD5 hash ${source})
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${stem}-${hash}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} ${given_DEPENDS} DEPFILE ${object}.d
      COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${WASM_CLANG} ${common} ${given_FLAGS}
              -MD -MF ${object}.d -c ${source} -o ${object}
      COMMENT "Compiling ${stem}.c to WebAssembly" VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

set(library_sources
  crypto_core/ed25519/ref10/ed25519_ref10.c crypto_generichash/crypto_generichash.c
  crypto_generichash/blake2b/ref/blake2b-compress-ref.c crypto_generichash/blake2b/ref/blake2b-ref.c
  crypto_generichash/blake2b/ref/generichash_blake2b.c crypto_hash/sha512/cp/hash_sha512_cp.c
  crypto_sign/crypto_sign.c crypto_sign/ed25519/sign_ed25519.c crypto_sign/ed25519/ref10/keypair.c
  crypto_sign/ed25519/ref10/sign.c sodium/codecs.c sodium/utils.c)
list(TRANSFORM library_sources PREPEND ${sodium}/)
compile_for_web(SOURCES ${cjson} ${library_sources}
  FLAGS -w -D_WASI_EMULATED_SIGNAL -DCONFIGURED -DNATIVE_LITTLE_ENDIAN -I${sodium}/include/sodium)

set(core ${PROJECT_SOURCE_DIR}/src/core)
file(GLOB sources CONFIGURE_DEPENDS ${core}/*/*.c ${core}/gpu/runtime/*.c
     ${PROJECT_SOURCE_DIR}/probes/*.c ${PROJECT_SOURCE_DIR}/probes/*/*.c)
list(FILTER sources EXCLUDE REGEX "/src/core/host/")
foreach(name IN ITEMS envelope format payload)
  list(APPEND sources ${PROJECT_SOURCE_DIR}/src/crowd/protocol/${name}.c)
endforeach()
set(kernels ${PROJECT_BINARY_DIR}/probes/kernels)
set(includes ${core} ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include
    ${PROJECT_SOURCE_DIR}/probes/include ${kernels} ${PROJECT_BINARY_DIR}/src/core/advice/embedded)
list(TRANSFORM includes PREPEND -I)
set(flags -std=gnu11 ${includes} -DGPUTRAITS_WGSL_ONLY "-DGPUTRAITS_VERSION=\"${PROJECT_VERSION}\"")
compile_for_web(SOURCES ${own_sources} ${sources} FLAGS ${flags})
set_source_files_properties(${kernels}/wgsl_library.c PROPERTIES GENERATED ON)
compile_for_web(SOURCES ${kernels}/wgsl_library.c FLAGS ${flags})

# Asyncify lets the module wait for the browser, also in one that lacks JSPI. The stack comes first,
# so that an overflow traps.
set(site ${PROJECT_BINARY_DIR}/web)
file(MAKE_DIRECTORY ${site})
add_custom_command(OUTPUT ${site}/gputraits.wasm DEPENDS ${objects}
  COMMAND ${WASM_CLANG} --target=wasm32-wasi -mexec-model=reactor ${objects} -o linked.wasm
          -Wl,--stack-first,-z,stack-size=1048576,--strip-all
  COMMAND ${WASM_OPT} linked.wasm --asyncify --pass-arg=asyncify-imports@script.wait
          -Os -o ${site}/gputraits.wasm
  COMMENT "Linking gputraits.wasm" VERBATIM)

add_custom_target(web ALL DEPENDS ${site}/gputraits.wasm)
add_dependencies(web probes advice) # They make the headers of the kernels and of db/.

# The rest of the site, which the server has no use for: it frames the panel itself.
set(bindings ${PROJECT_SOURCE_DIR}/bindings/web)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${bindings} ${bindings}/*.js ${bindings}/page/*.js)
foreach(script IN LISTS scripts)
  configure_file(${bindings}/${script} ${site}/${script} COPYONLY)
endforeach()

# append_files(VARIABLE FILE...), with paths from the project's root.
function(append_files variable)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(APPEND ${variable} "${text}")
  endforeach()
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

append_files(HEAD src/html/head.html)
append_files(STYLES src/html/style.css src/server/pages/text/site.css)
append_files(PANEL bindings/web/page/panel.html)
configure_file(${bindings}/page/index.html.in ${site}/index.html @ONLY)

append_files(licenses LICENSE)
string(APPEND licenses "\ngputraits.wasm contains cJSON, under this license:\n\n")
append_files(licenses ${cjson_folder}/LICENSE)
string(APPEND licenses "\nIt also contains parts of libsodium, under this license:\n\n")
append_files(licenses ${sodium}/../../LICENSE)
file(CONFIGURE OUTPUT ${site}/LICENSE CONTENT "@licenses@" @ONLY)
