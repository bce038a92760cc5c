find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(libraries IMPORTED_TARGET GLOBAL jansson>=2.11 libarchive libelf libcrypto sqlite3)
if(NOT libraries_FOUND)
  message(FATAL_ERROR "msopprof-collect needs the development packages of jansson, libarchive, libelf, OpenSSL and "
                      "SQLite:\n"
                      "  apt-get install libjansson-dev libarchive-dev libelf-dev libssl-dev libsqlite3-dev\n"
                      "  dnf install jansson-devel libarchive-devel elfutils-libelf-devel openssl-devel sqlite-devel")
endif()

# The demangler. The archive, unlike libstdc++, adds nothing that must be installed where the program runs.
include(CheckLibraryExists)
check_library_exists(-l:libsupc++.a __cxa_demangle "" MSOPPROF_HAVE_DEMANGLER)
if(NOT MSOPPROF_HAVE_DEMANGLER)
  unset(MSOPPROF_HAVE_DEMANGLER CACHE)
  message(FATAL_ERROR "msopprof-collect needs libsupc++.a, from the C++ library of its compiler:\n"
                      "  apt-get install g++\n"
                      "  dnf install libstdc++-static")
endif()

# Writes `output` with one line `row(NAME)` for each file that matches `glob`, where `regex` captures NAME.
function(_msopprof_write_table output row glob regex)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${glob}")
  list(TRANSFORM files REPLACE "${regex}" "${row}(\\1)\n")
  string(CONCAT lines "" ${files})
  file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${output}" CONTENT "${lines}")
endfunction()

_msopprof_write_table(backends.inc BACKEND "backend/*/backend.c" "^backend/(.*)/backend.c$")
_msopprof_write_table(commands.inc COMMAND "cli/command_*.c" "^cli/command_(.*).c$")

file(GLOB templates CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/templates/report/*")
add_custom_command(
  OUTPUT embedded.c
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/templates/report" -DOUTPUT=embedded.c
          -P "${PROJECT_SOURCE_DIR}/tools/embed.cmake"
  DEPENDS ${templates} "${PROJECT_SOURCE_DIR}/tools/embed.cmake"
  COMMENT "Embedding the report's templates"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.c")
list(FILTER sources EXCLUDE REGEX "/cli/main.c$")
add_library(msopprof_core STATIC ${sources} embedded.c)
target_include_directories(msopprof_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(msopprof_core PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64 MSOPPROF_VERSION="${PROJECT_VERSION}")
target_compile_options(msopprof_core PUBLIC -std=gnu11 -Wall -Wextra -Wshadow -Wconversion -Wformat=2
                                            $<$<BOOL:${MSOPPROF_WERROR}>:-Werror>)
target_link_libraries(msopprof_core PUBLIC PkgConfig::libraries Threads::Threads -l:libsupc++.a m ${CMAKE_DL_LIBS})
# libarchive and SQLite are loaded on first use. Naming them to the linker gets their folders into the run path.
target_link_options(msopprof_core PUBLIC LINKER:--as-needed)
# Each keeper of a child would otherwise look up the same symbols again after its fork.
target_link_options(msopprof_core PUBLIC LINKER:-z,now)
if(MSOPPROF_SANITIZE)
  target_compile_options(msopprof_core PUBLIC -fsanitize=${MSOPPROF_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(msopprof_core PUBLIC -fsanitize=${MSOPPROF_SANITIZE})
endif()

add_executable(msopprof-collect cli/main.c)
target_link_libraries(msopprof-collect PRIVATE msopprof_core)
set_target_properties(msopprof-collect PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
