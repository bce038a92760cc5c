# For add_subdirectory() and FetchContent. The collector is built in a tree of its own, for this machine, so that the
# parent's languages, flags, libraries and toolchain cannot reach it, and it adds nothing to the parent's install.
if(TARGET MsOpProfCollect::collector)
  return()
endif()

set(MSOPPROF_COLLECTOR_CMAKE_ARGS "" CACHE STRING "Options for configuring the collector, such as its C compiler")
include("${CMAKE_CURRENT_LIST_DIR}/Backends.cmake")
_msopprof_list_backends(backends)
set_property(GLOBAL PROPERTY _msopprof_backends ${backends})
include("${CMAKE_CURRENT_LIST_DIR}/../MsOpProfCollect.cmake")

set(tree "${CMAKE_CURRENT_BINARY_DIR}/collector")
file(GLOB_RECURSE sources "${CMAKE_CURRENT_SOURCE_DIR}/src/*" "${CMAKE_CURRENT_SOURCE_DIR}/templates/report/*")
add_custom_command(
  OUTPUT "${tree}/bin/msopprof-collect"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}" "-DTREE=${tree}" "-DGENERATOR=${CMAKE_GENERATOR}"
          "-DMAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" "-DOPTIONS=${MSOPPROF_COLLECTOR_CMAKE_ARGS}"
          -P "${CMAKE_CURRENT_LIST_DIR}/BuildCollector.cmake"
  DEPENDS ${sources} "${CMAKE_CURRENT_SOURCE_DIR}/cmake/version"
  COMMENT "Building msopprof-collect"
  VERBATIM)
# CTest builds nothing, so the tests need the collector in `all`.
set(all "")
if(MSOPPROF_ADD_TESTS)
  set(all ALL)
endif()
add_custom_target(_msopprof_collector ${all} DEPENDS "${tree}/bin/msopprof-collect" COMMENT "")

add_executable(MsOpProfCollect::collector IMPORTED GLOBAL)
set_property(TARGET MsOpProfCollect::collector PROPERTY IMPORTED_LOCATION "${tree}/bin/msopprof-collect")
add_dependencies(MsOpProfCollect::collector _msopprof_collector)
