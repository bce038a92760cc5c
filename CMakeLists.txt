cmake_minimum_required(VERSION 3.16)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/project/Embed.cmake)
  return()
endif()

# The file is installed with the package, where the collector compares it with its own version.
file(STRINGS cmake/version version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/version)
project(MsOpProfCollect VERSION ${version} LANGUAGES C)

option(MSOPPROF_BUILD_TESTS "Build the tests" OFF)
option(MSOPPROF_WERROR "Treat compiler warnings as errors" OFF)
set(MSOPPROF_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
add_subdirectory(src)
include(cmake/project/Install.cmake)
add_subdirectory(packaging)

if(MSOPPROF_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
