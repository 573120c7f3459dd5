# The installed program, its CMake package, and the .deb.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

get_property(libraries GLOBAL PROPERTY DMEBENCH_LAYERS)
list(APPEND libraries dmebench_api dmebench_start dmebench_main)
foreach(library IN LISTS libraries)
  string(REPLACE dmebench_ "" name ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
endforeach()
target_sources(dmebench_main INTERFACE
  "$<INSTALL_INTERFACE:$<TARGET_OBJECTS:dmebench::algorithms>;$<TARGET_OBJECTS:dmebench::start>>")

# It must go on finding the MPI that it was built with, wherever that is.
set_target_properties(dmebench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS dmebench RUNTIME DESTINATION bin)
install(TARGETS ${libraries} EXPORT dmebench-targets INCLUDES DESTINATION include
        ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}/dmebench" OBJECTS DESTINATION "${CMAKE_INSTALL_LIBDIR}/dmebench")
install(DIRECTORY include/dmebench DESTINATION include)
install(DIRECTORY jobs examples DESTINATION share/dmebench USE_SOURCE_PERMISSIONS PATTERN prepare.sh EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/dmebench)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/dmebench)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/dmebench")
configure_file(cmake/dmebench-config.cmake.in dmebench-config.cmake @ONLY)
write_basic_package_version_file(dmebench-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT dmebench-targets NAMESPACE dmebench:: DESTINATION "${package_folder}")
install(FILES "${PROJECT_BINARY_DIR}/dmebench-config.cmake" "${PROJECT_BINARY_DIR}/dmebench-config-version.cmake"
        DESTINATION "${package_folder}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The dmebench maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
# For building your own algorithm against the package.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "g++, cmake, libopenmpi-dev, libhwloc-dev, libbenchmark-dev, libfmt-dev, libtomlplusplus-dev, libboost1.81-dev | libboost-dev (>= 1.81)")
include(CPack)
