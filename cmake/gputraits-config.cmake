# For find_package(gputraits). It gives gputraits::shared, gputraits::static where that was
# installed, and gputraits::gputraits, which is the first.
include("${CMAKE_CURRENT_LIST_DIR}/gputraits-shared.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gputraits-static.cmake" OPTIONAL)
if(NOT TARGET gputraits::gputraits)
  add_library(gputraits::gputraits INTERFACE IMPORTED)
  set_target_properties(gputraits::gputraits PROPERTIES INTERFACE_LINK_LIBRARIES gputraits::shared)
endif()
