# Compiles the GLSL file SOURCE to OUTPUT.spv, validates it, and wraps it in OUTPUT.h as NAME_code.
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${GLSLANG} --quiet --target-env vulkan1.1
          -I${ROOT}/include -I${ROOT}/probes/include -I${ROOT}/src/core
          -e ${NAME} --source-entrypoint main --depfile ${OUTPUT}.d -o ${OUTPUT}.spv ${SOURCE})
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${SPIRV_VAL} --target-env vulkan1.1 ${OUTPUT}.spv)

file(READ ${OUTPUT}.d rule)
string(REPLACE ".comp.spv:" ".comp.h:" rule "${rule}")
file(WRITE ${OUTPUT}.d "${rule}")

file(READ ${OUTPUT}.spv bytes HEX)
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1," words "${bytes}")
file(WRITE ${OUTPUT}.h "#include \"gpu/gpu.h\"
static const uint32_t ${NAME}_words[] = {${words}};
static const struct gpu_code ${NAME}_code = {\"${NAME}\", ${NAME}_words, sizeof ${NAME}_words};
")
