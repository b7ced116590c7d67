# Joins the WGSL files of FOLDER that the kernels call, without comments and indentation, into the C
# file OUTPUT.
set(text "")
foreach(name wait poll grid)
  file(READ ${FOLDER}/${name}.wgsl part)
  string(APPEND text "${part}")
endforeach()
string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
string(REGEX REPLACE "\n[ \n]*" "\n" text "${text}")
string(HEX "${text}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const char probes_wgsl_library[] = {${bytes}0};\n")
