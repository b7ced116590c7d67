# Compiles the GLSL file SOURCE to OUTPUT.spv and translates it to OUTPUT.wgsl, and wraps both in
# OUTPUT.h as NAME_code. docs/kernels.md describes the steps.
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

file(REMOVE ${OUTPUT}.d ${OUTPUT}.wgsl)
compile(${OUTPUT}.spv -g0 -I${ROOT}/include)
file(READ ${OUTPUT}.spv bytes HEX)
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1," words "${bytes}")

compile(${OUTPUT}.wgsl.spv -DWGSL --keep-uncalled -I${ROOT}/probes/include/wgsl -I${ROOT}/include)
execute_process(COMMAND ${SPIRV_DIS} --raw-id ${OUTPUT}.wgsl.spv COMMAND ${TRANSLATOR}
                OUTPUT_VARIABLE translation RESULTS_VARIABLE statuses)
if(statuses STREQUAL "0;0")
  file(WRITE ${OUTPUT}.wgsl "${translation}")
  string(REGEX MATCH "^// ([^\n]*)\n(.*)" ignored "${translation}")
  set(fields "${CMAKE_MATCH_1}")
  quote(text "${CMAKE_MATCH_2}")
  set(wgsl "${fields}, .text = ${text}")
elseif(statuses STREQUAL "0;3")
  quote(refusal "${translation}")
  set(wgsl ".refusal = ${refusal}")
else()
  message(FATAL_ERROR "the translation of ${SOURCE} to WGSL failed: ${statuses}")
endif()

file(WRITE ${OUTPUT}.h "#include \"gpu/gpu.h\"
extern const char probes_wgsl_library[];
#ifndef GPUTRAITS_WGSL_ONLY
static const uint32_t ${NAME}_words[] = {${words}};
#endif
static const struct gpu_code ${NAME}_code = {
    .entry_point = \"${NAME}\",
#ifndef GPUTRAITS_WGSL_ONLY
    .words = ${NAME}_words,
    .bytes = sizeof ${NAME}_words,
#endif
    .wgsl = {${wgsl}},
};
")
