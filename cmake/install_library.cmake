# Installs the library and its headers, with the files by which pkg-config and CMake find them.
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gputraits)
set(generated ${PROJECT_BINARY_DIR}/package)

install(DIRECTORY include/gputraits TYPE INCLUDE COMPONENT glsl)
foreach(form IN ITEMS shared static)
  if(TARGET gputraits_${form})
    set_target_properties(gputraits_${form} PROPERTIES EXPORT_NAME ${form})
    install(TARGETS gputraits_${form} EXPORT gputraits-${form}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT gputraits-${form} NAMESPACE gputraits:: DESTINATION ${config_folder})
  endif()
endforeach()
if(cjson_source)
  install(FILES ${cjson_source}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME cjson.txt)
endif()

write_basic_package_version_file(${generated}/gputraits-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES cmake/gputraits-config.cmake ${generated}/gputraits-config-version.cmake
        DESTINATION ${config_folder})

# Paths start from the file's own folder, so that a prefix can be moved.
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(run_path "")
if(NOT WIN32 AND NOT CMAKE_INSTALL_PREFIX STREQUAL /usr)
  set(run_path " -Wl,-rpath,\${libdir}")
endif()
set(private ${system_libraries})
if(NOT cjson_source)
  list(PREPEND private cjson)
endif()
list(TRANSFORM private PREPEND -l REGEX "^[^-]")
list(JOIN private " " private)
configure_file(cmake/gputraits.pc.in ${generated}/gputraits.pc @ONLY)
install(FILES ${generated}/gputraits.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
