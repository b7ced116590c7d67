# Each test_NAME.py is one test here. The sanitizer build runs the tests marked `sanitize`.
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
file(GLOB tests CONFIGURE_DEPENDS test_*.py)
if(NOT GPUTRAITS_NETWORK)
  list(FILTER tests EXCLUDE REGEX "test_(submit|sync|crowd|command_line|docs|server_client)[^/]*$")
endif()
if(NOT GPUTRAITS_SERVER)
  list(FILTER tests EXCLUDE REGEX "test_server[^/]*$")
endif()
foreach(source IN LISTS tests)
  cmake_path(GET source STEM name)
  string(REPLACE test_ cli. name ${name})
  set(selection "")
  if(GPUTRAITS_SANITIZE)
    file(STRINGS ${source} marks REGEX "mark\\.sanitize")
    if(NOT marks)
      continue()
    endif()
    set(selection -m sanitize)
  endif()
  gputraits_test(${name} COMMAND ${PYTEST} -q -rfEs -p no:cacheprovider ${selection} ${source})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "GPUTRAITS_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1" TIMEOUT 600)
endforeach()

# These need workgroups to run at the same time, and so a core for each.
if(TEST cli.waiting)
  set_tests_properties(cli.waiting PROPERTIES PROCESSORS 2)
endif()

# Cargo keeps both cores busy.
if(TEST cli.rust)
  set_tests_properties(cli.rust PROPERTIES PROCESSORS 2)
endif()
