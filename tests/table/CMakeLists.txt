# cli/test_table.py compares these with a Rust twin, on a table of its own. Here, those that include
# a table are built with the built-in one, so that the compiler and the linter see them.
set(table ${PROJECT_BINARY_DIR}/generated/gputraits_table.h)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${table} DEPENDS gputraits VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env --unset=GPUTRAITS_DB --unset=XDG_DATA_HOME
          HOME=${CMAKE_CURRENT_BINARY_DIR} $<TARGET_FILE:gputraits> table --format c -o ${table}
          --traits progress.obe,shared_ops.atomics,subgroup.width,shared.max_bytes,shared.read_gbps)
add_library(table_users OBJECT ask_table.c ${PROJECT_SOURCE_DIR}/examples/table/choose.c ${table})
target_include_directories(table_users PRIVATE ${PROJECT_BINARY_DIR}/generated)

add_executable(ask_policy ask_policy.c)
target_link_libraries(ask_policy PRIVATE gather)
