# Tests are found by their place; docs/development.md describes each folder.
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(tools_folder "${PROJECT_BINARY_DIR}/test-tools")

# Registers a test with the environment that tests/lib/harness.sh expects.
function(_msopprof_add_test name label)
  add_test(NAME "${name}" COMMAND ${ARGN})
  set_tests_properties("${name}" PROPERTIES LABELS "${label}" TIMEOUT 900
                                            ENVIRONMENT "MSOPPROF_TEST_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

file(GLOB support CONFIGURE_DEPENDS "lib/*.c")
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC msopprof_core PkgConfig::cmocka)

file(GLOB units CONFIGURE_DEPENDS "unit/*_test.c")
foreach(source IN LISTS units)
  get_filename_component(name "${source}" NAME_WE)
  add_executable("${name}" "${source}")
  target_link_libraries("${name}" PRIVATE test_support)
  _msopprof_add_test("unit/${name}" unit "${name}")
endforeach()

target_compile_definitions(metric_test PRIVATE "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")

add_executable(search_replay bench/search_replay.c)
target_link_libraries(search_replay PRIVATE msopprof_core)

# fuzz/run.sh links these with libFuzzer. They are compiled here too, for the compiler's warnings and for clang-tidy.
file(GLOB fuzz_targets CONFIGURE_DEPENDS "fuzz/*_fuzz.c")
add_library(fuzz_targets OBJECT ${fuzz_targets})
target_link_libraries(fuzz_targets PRIVATE test_support)

# Doubles and generators: one program for each C file in tools/, and for each folder in doubles/. They share no code
# with the product, so that a reader's mistake cannot be mirrored by its writer, and they are never installed.
file(GLOB helpers CONFIGURE_DEPENDS "tools/*.c" "doubles/*")
foreach(helper IN LISTS helpers)
  get_filename_component(name "${helper}" NAME_WE)
  file(GLOB sources CONFIGURE_DEPENDS "${helper}/*.c")
  if(helper MATCHES "\\.c$")
    set(sources "${helper}")
  endif()
  if(NOT sources)
    continue()
  elseif(name MATCHES "^lib")
    add_library("tool_${name}" MODULE ${sources})
  else()
    add_executable("tool_${name}" ${sources})
  endif()
  set_target_properties("tool_${name}" PROPERTIES OUTPUT_NAME "${name}" PREFIX ""
                        RUNTIME_OUTPUT_DIRECTORY "${tools_folder}" LIBRARY_OUTPUT_DIRECTORY "${tools_folder}")
  target_compile_definitions("tool_${name}" PRIVATE _GNU_SOURCE)
  target_compile_options("tool_${name}" PRIVATE -std=gnu11 -Wall -Wextra)
  target_link_libraries("tool_${name}" PRIVATE m ${CMAKE_DL_LIBS})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     "scenario/*.sh" "package/*.sh" "heavy/*/*.sh")
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "\\.sh$" "" name "${script}")
  string(REGEX REPLACE "/.*" "" label "${script}")
  _msopprof_add_test("${name}" "${label}" bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
endforeach()
