# clang-cl and lld-link, which take MSVC's options and follow its ABI. Debian cannot ship Microsoft's
# SDK, so Wine's headers and MinGW's start-up code and import libraries stand in for it.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
file(REAL_PATH /usr/bin/clang clang)
cmake_path(GET clang PARENT_PATH tools)
set(CMAKE_C_COMPILER ${tools}/clang-cl)
set(CMAKE_RC_COMPILER ${tools}/llvm-rc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# Microsoft's time.h has gmtime_s() as an inline function, and Wine's does not declare it.
set(missing ${CMAKE_BINARY_DIR}/gmtime_s.h)
file(CONFIGURE OUTPUT ${missing} CONTENT "int _gmtime64_s(void *, const void *);
#define gmtime_s _gmtime64_s
")
set(headers /usr/include/wine/wine)
set(CMAKE_C_FLAGS_INIT
    "/GS- /Zl -D_UCRT /FI${missing} -imsvc ${headers}/msvcrt -imsvc ${headers}/windows")

set(mingw /usr/x86_64-w64-mingw32/lib)
execute_process(COMMAND x86_64-w64-mingw32-gcc -print-libgcc-file-name
                OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-lldmingw /manifest:no /entry:DllMainCRTStartup /libpath:${mingw} \
/alternatename:__chkstk=___chkstk_ms /alternatename:__image_base__=__ImageBase \
/alternatename:_fltused=__ImageBase")
set(CMAKE_C_STANDARD_LIBRARIES
    "${mingw}/dllcrt2.o libmingw32.a ${libgcc} libmingwex.a libucrt.a libkernel32.a"
    CACHE STRING "")
