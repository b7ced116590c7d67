# Compiles the GLSL file SOURCE to OUTPUT.spv and translates it to OUTPUT.wgsl, and wraps both in
# OUTPUT.h as NAME_code. docs/architecture.md describes the steps.
function(compile output)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${GLSLANG} --quiet --target-env vulkan1.1 ${ARGN}
            -I${ROOT}/probes/include -I${ROOT}/src/core
            -e ${NAME} --source-entrypoint main --depfile ${output}.d -o ${output} ${SOURCE})
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${SPIRV_VAL} --target-env vulkan1.1 ${output})
  file(READ ${output}.d rule)
  string(REPLACE ".spv:" ".h:" rule "${rule}")
  string(REPLACE ".wgsl.h:" ".h:" rule "${rule}")
  file(APPEND ${OUTPUT}.d "${rule}")
endfunction()

# Sets the variable to the C literals for these lines, which hold no backslash.
function(quote variable text)
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  set(${variable} "\"${text}\"" PARENT_SCOPE)
endfunction()

# Sets the variable to the bytes of this file as a DEFLATE stream, in a C initialiser list.
function(deflate variable file)
  file(ARCHIVE_CREATE OUTPUT ${file}.gz PATHS ${file} FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
  file(READ ${file}.gz bytes HEX)
  file(REMOVE ${file}.gz)
  # gzip puts ten bytes before the stream if its flags are zero, and eight after it.
  if(NOT bytes MATCHES "^1f8b0800............(.*)................$")
    message(FATAL_ERROR "this CMake writes gzip files in an unknown way")
  endif()
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${CMAKE_MATCH_1}")
  set(${variable} ${bytes} PARENT_SCOPE)
endfunction()

file(REMOVE ${OUTPUT}.d ${OUTPUT}.wgsl)
compile(${OUTPUT}.spv -g0 -I${ROOT}/include)
deflate(spirv ${OUTPUT}.spv)
file(SIZE ${OUTPUT}.spv spirv_bytes)

compile(${OUTPUT}.wgsl.spv -DWGSL --keep-uncalled -I${ROOT}/probes/include/wgsl -I${ROOT}/include)
execute_process(COMMAND ${SPIRV_DIS} --raw-id ${OUTPUT}.wgsl.spv COMMAND ${TRANSLATOR}
                OUTPUT_VARIABLE translation RESULTS_VARIABLE statuses)
if(statuses STREQUAL "0;0")
  file(WRITE ${OUTPUT}.wgsl "${translation}")
  string(REGEX MATCH "^// ([^\n]*)\n(.*)" ignored "${translation}")
  file(WRITE ${OUTPUT}.body "${CMAKE_MATCH_2}")
  set(fields "${CMAKE_MATCH_1}")
  deflate(text ${OUTPUT}.body)
  file(SIZE ${OUTPUT}.body text_bytes)
  set(text_array "static const unsigned char ${NAME}_wgsl[] = {${text}};")
  set(wgsl "${fields}, .text = ${NAME}_wgsl, .bytes = ${text_bytes}")
elseif(statuses STREQUAL "0;3")
  quote(refusal "${translation}")
  set(wgsl ".refusal = ${refusal}")
else()
  message(FATAL_ERROR "the translation of ${SOURCE} to WGSL failed: ${statuses}")
endif()

file(WRITE ${OUTPUT}.h "#include \"gpu/gpu.h\"
extern const char probes_wgsl_library[];
#ifndef GPUTRAITS_WGSL_ONLY
static const unsigned char ${NAME}_spirv[] = {${spirv}};
#endif
${text_array}
static const struct gpu_code ${NAME}_code = {
    .entry_point = \"${NAME}\",
#ifndef GPUTRAITS_WGSL_ONLY
    .spirv = ${NAME}_spirv,
    .bytes = ${spirv_bytes},
#endif
    .wgsl = {${wgsl}},
    .deflated = true,
};
")
