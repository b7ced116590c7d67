# What is installed beside the programs, and the packages that CPack makes of it all.
set(GPUTRAITS_NATIVE_BUILD "" CACHE PATH
    "For a cross build: a finished build for this machine, whose programs write the man pages")

# All that an install needs, without the tests.
add_custom_target(programs)

function(install_manual program)
  if(GPUTRAITS_NATIVE_BUILD)
    set(writer ${GPUTRAITS_NATIVE_BUILD}/${program})
  elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(WARNING "No man page for ${program}; set GPUTRAITS_NATIVE_BUILD to get one")
    return()
  else()
    set(writer ${program})
  endif()
  set(page ${PROJECT_BINARY_DIR}/${program}.1)
  add_custom_command(OUTPUT ${page} DEPENDS ${writer} COMMAND ${writer} --manual > ${page} VERBATIM)
  add_custom_target(${program}-manual ALL DEPENDS ${page})
  add_dependencies(programs ${program}-manual)
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

function(install_completion PROGRAM shell folder name)
  set(script ${PROJECT_BINARY_DIR}/completions/${shell}/${name})
  configure_file(${PROJECT_SOURCE_DIR}/completions/${shell}.in ${script} @ONLY)
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()

foreach(program IN ITEMS gputraits gputraits-server)
  if(TARGET ${program} AND NOT WIN32)
    add_dependencies(programs ${program})
    install_manual(${program})
    install_completion(${program} bash bash-completion/completions ${program})
    install_completion(${program} zsh zsh/site-functions _${program})
    install_completion(${program} fish fish/vendor_completions.d ${program}.fish)
  endif()
endforeach()
install(DIRECTORY schema DESTINATION ${CMAKE_INSTALL_DATADIR}/gputraits)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)

if(WIN32)
  return()
endif()

# The pages link to the schemas as they lie in the source.
file(RELATIVE_PATH schemas ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gputraits/schema)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
file(CREATE_LINK ${schemas} ${PROJECT_BINARY_DIR}/links/schema SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/links/schema TYPE DOC)

set(CPACK_GENERATOR TGZ)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND EXISTS /etc/debian_version AND NOT CMAKE_CROSSCOMPILING)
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
# The loader and libcurl are opened when first needed, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
if(GPUTRAITS_NETWORK)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libcurl4 (>= 7.78), ca-certificates")
endif()
include(CPack)
