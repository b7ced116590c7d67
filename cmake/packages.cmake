# The packages that CPack makes of what is installed.
set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND EXISTS /etc/debian_version AND NOT CMAKE_CROSSCOMPILING
   AND GPUTRAITS_PROGRAMS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
string(TOLOWER gputraits-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT gputraits)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "measures what a GPU really does")
set(CPACK_PACKAGE_DESCRIPTION "Runs small, bounded litmus kernels on every Vulkan adapter, and turns what
it finds into advice on persistent threads, look-back scans, spin locks
and subgroups.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/debian.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libvulkan-dev)
# The loader and libcurl are opened when first needed, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
if(GPUTRAITS_NETWORK)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libcurl4 (>= 7.78), ca-certificates")
endif()
include(CPack)
