# Installs the program and the package. The package needs no language or architecture, so it lives under share/.
include(CMakePackageConfigHelpers)
include("${CMAKE_CURRENT_LIST_DIR}/Backends.cmake")

set(modules_destination "${CMAKE_INSTALL_DATADIR}/msopprof-collect")
set(config_destination "${CMAKE_INSTALL_DATADIR}/cmake/MsOpProfCollect")
set(generated "${PROJECT_BINARY_DIR}/package/MsOpProfCollectConfig")
_msopprof_list_backends(backends)
configure_package_config_file(
  templates/MsOpProfCollectConfig.cmake.in "${generated}.cmake"
  INSTALL_DESTINATION "${config_destination}"
  PATH_VARS CMAKE_INSTALL_BINDIR modules_destination
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file("${generated}Version.cmake" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(FILES "${generated}.cmake" "${generated}Version.cmake" DESTINATION "${config_destination}")
install(DIRECTORY cmake/ DESTINATION "${modules_destination}" PATTERN project EXCLUDE)
install(TARGETS msopprof-collect RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
