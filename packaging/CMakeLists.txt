# The manual page, bash completion, CI templates, and the .deb and .tar.gz that `cpack` makes.
install(FILES completion.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
        RENAME msopprof-collect)
file(RELATIVE_PATH program_from_data "${CMAKE_INSTALL_FULL_DATADIR}/msopprof-collect"
     "${CMAKE_INSTALL_FULL_BINDIR}/msopprof-collect")
configure_file(collect.py.in collect.py @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/collect.py" DESTINATION "${CMAKE_INSTALL_DATADIR}/msopprof-collect")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/templates/ci" DESTINATION "${CMAKE_INSTALL_DATADIR}/msopprof-collect")
# Laid out as in the source, so that the links between them hold.
set(manual_destination "${CMAKE_INSTALL_DATADIR}/doc/msopprof-collect")
install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION "${manual_destination}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_SOURCE_DIR}/samples" "${PROJECT_SOURCE_DIR}/skills"
        DESTINATION "${manual_destination}" PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)

# The page is written from the program's own help, so the program must run here.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "msopprof-collect: no manual page, because the program cannot run on this machine")
else()
  add_custom_command(
    OUTPUT msopprof-collect.1
    COMMAND "${CMAKE_COMMAND}" "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
            "-DPROGRAM=$<TARGET_FILE:msopprof-collect>" "-DVERSION=${PROJECT_VERSION}" -DOUTPUT=msopprof-collect.1
            -P "${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake"
    DEPENDS msopprof-collect manual.cmake manual.1.in
    COMMENT "Writing the manual page"
    VERBATIM)
  add_custom_target(msopprof_manual ALL DEPENDS msopprof-collect.1 COMMENT "The manual page is up to date")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/msopprof-collect.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

set(MSOPPROF_PACKAGE_CONTACT "msopprof-collect maintainers" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_NAME msopprof-collect)
set(CPACK_PACKAGE_CONTACT "${MSOPPROF_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Build, profile, check and compare accelerator kernels")
set(CPACK_PACKAGE_DESCRIPTION "A collector and a CMake package that drive msprof, Nsight Compute, rocprofv3,
callgrind or perf, and keep results that can be verified, packed and compared.")
set(CPACK_PACKAGE_FILE_NAME "msopprof-collect-${PROJECT_VERSION}-dynamic-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_SOURCE_DIR}/permissions.cmake")
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_GENERATOR TGZ)

find_program(MSOPPROF_DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(MSOPPROF_DPKG_SHLIBDEPS)
if(MSOPPROF_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libarchive13, libsqlite3-0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.16), git, valgrind")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion)
include(CPack)
