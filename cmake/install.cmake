# `cmake --install`: the libraries for find_package(stator), and the command if it was built.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stator)
write_basic_package_version_file(stator-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS stator EXPORT stator-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET stator_c)
  install(TARGETS stator_c EXPORT stator-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endif()
install(DIRECTORY include/stator TYPE INCLUDE)
install(EXPORT stator-targets NAMESPACE stator:: DESTINATION ${package_folder})
install(FILES cmake/stator-config.cmake ${PROJECT_BINARY_DIR}/stator-config-version.cmake
        DESTINATION ${package_folder})

if(TARGET stator_command)
  install(TARGETS stator_command)
endif()
