# A script: builds the collector in SOURCE into TREE, with GENERATOR, MAKE_PROGRAM and the further OPTIONS.

# These describe the parent's target machine, or its Make.
foreach(name CC CFLAGS CPPFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE PKG_CONFIG_LIBDIR PKG_CONFIG_SYSROOT_DIR MAKEFLAGS MFLAGS)
  unset(ENV{${name}})
endforeach()

# Runs CMake, and shows its output only if it fails.
function(_msopprof_run_cmake)
  execute_process(COMMAND "${CMAKE_COMMAND}" ${ARGV} RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    message("${log}")
    message(FATAL_ERROR "msopprof-collect could not be built. MSOPPROF_COLLECTOR_CMAKE_ARGS can name another compiler")
  endif()
endfunction()

string(REPLACE " Multi-Config" "" generator "${GENERATOR}")
cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
_msopprof_run_cmake(-S "${SOURCE}" -B "${TREE}" -G "${generator}" "-DCMAKE_MAKE_PROGRAM=${MAKE_PROGRAM}"
                    -DCMAKE_BUILD_TYPE=Release ${OPTIONS})
_msopprof_run_cmake(--build "${TREE}" --target msopprof-collect --parallel ${jobs})
file(TOUCH_NOCREATE "${TREE}/bin/msopprof-collect")
