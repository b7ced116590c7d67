# How our sources are compiled. These hold in this folder and below, so a parent project keeps its own.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${GPUTRAITS_TESTS})
add_compile_definitions(GPUTRAITS_VERSION="${PROJECT_VERSION}")

# Whatever the builder's flags: assertions guard verdicts, a GPU's arithmetic is judged against the
# host's, and symbols can be hidden in machine code but not in a compiler's own form.
string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
foreach(configuration IN LISTS configurations) # MSVC would warn of each /D that a /U overrides.
  string(REGEX REPLACE "[-/]D ?NDEBUG( |$)" "" CMAKE_C_FLAGS_${configuration}
         "${CMAKE_C_FLAGS_${configuration}}")
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${configuration} OFF)
endforeach()
if(MSVC)
  add_compile_options(/utf-8 /fp:precise)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
else()
  add_compile_options(-fno-fast-math -ffp-contract=off -fno-lto)
endif()
add_compile_options(-UNDEBUG "$<$<PLATFORM_ID:Windows>:-UUNICODE>")

if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-w) # The parent may make errors of warnings that we have never seen.
  return()
endif()

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(MSVC)
  add_compile_options(/W3)
  return()
endif()
set(CMAKE_C_FLAGS_RELEASE -O2)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings)
if(MINGW) # Its GCC knows only the printf of before C99, and warns of its own isfinite().
  add_compile_options(-Wno-format -Wno-float-conversion)
endif()
if(GPUTRAITS_SANITIZE)
  if(GPUTRAITS_SANITIZE STREQUAL thread)
    set(sanitizers thread)
  elseif(GPUTRAITS_SANITIZE MATCHES "^(address|ON)$")
    set(sanitizers address,undefined)
    add_compile_definitions(GPUTRAITS_ADDRESS_SANITIZER)
  else()
    message(FATAL_ERROR "GPUTRAITS_SANITIZE is ${GPUTRAITS_SANITIZE}; use OFF, address or thread")
  endif()
  add_compile_options(-O1 -g -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${sanitizers})
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Both programs read strangers' input, and Debian's compiler does none of this unasked.
  add_compile_options(-fstack-protector-strong
                      "$<$<CONFIG:Release>:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2>")
  add_link_options(LINKER:-z,relro,-z,now)
endif()
if(GPUTRAITS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
