#[=[.rst:
auto.cmake
----------

Gives every executable target a case, with no edit to the project (CMake 3.19 or later)::

  cmake -DCMAKE_PROJECT_INCLUDE=<prefix>/share/msopprof-collect/auto.cmake ...

A target that the project gives a case itself is left alone.

``MSOPPROF_AUTO_TARGETS``
  Globs that choose the targets.
``MSOPPROF_AUTO_OPTIONS``
  Keywords of :command:`msopprof_collect` for every case: a list, or one string that is split as a shell would.
  ``@TARGET@`` stands for the target's name, as in ``BASELINE baselines/@TARGET@.json``.
``MSOPPROF_AUTO_OPTIONS_<target>``
  More keywords for that target's case alone.
#]=]
include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "msopprof-collect: auto.cmake needs CMake 3.19 or later, and this is ${CMAKE_VERSION}. "
                      "Upgrade, or call msopprof_collect() in the project")
endif()
cmake_policy(VERSION 3.19...3.25)

set(MSOPPROF_AUTO_TARGETS "*" CACHE STRING "Globs of the executable targets to profile")
set(MSOPPROF_AUTO_OPTIONS "" CACHE STRING "Keywords of msopprof_collect() for every automatic case")
find_package(MsOpProfCollect REQUIRED CONFIG PATHS "${CMAKE_CURRENT_LIST_DIR}/../cmake/MsOpProfCollect"
             NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

# MSOPPROF_AUTO_TARGETS as a regular expression.
function(_msopprof_automatic_pattern out)
  string(REGEX REPLACE "[.+]" "\\\\\\0" pattern "${MSOPPROF_AUTO_TARGETS}")
  string(REPLACE "*" ".*" pattern "${pattern}")
  string(REPLACE "?" "." pattern "${pattern}")
  string(REPLACE "[!" "[^" pattern "${pattern}")
  string(REGEX REPLACE "[;, ]+" "|" pattern "${pattern}")
  set(${out} "^(${pattern})$" PARENT_SCOPE)
endfunction()

# The keywords of one target's case.
function(_msopprof_automatic_options out target)
  set(all "")
  foreach(variable IN ITEMS MSOPPROF_AUTO_OPTIONS MSOPPROF_AUTO_OPTIONS_${target})
    string(REPLACE "@TARGET@" "${target}" options "${${variable}}")
    if(NOT options MATCHES ";")
      separate_arguments(options UNIX_COMMAND "${options}")
    endif()
    list(APPEND all ${options})
  endforeach()
  set(${out} "${all}" PARENT_SCOPE)
endfunction()

# Called at the end of the configuration.
function(_msopprof_add_automatic_cases)
  _msopprof_automatic_pattern(pattern)
  _msopprof_list_targets(targets "${CMAKE_SOURCE_DIR}")
  list(FILTER targets INCLUDE REGEX "${pattern}")
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_property(has_case GLOBAL PROPERTY "_msopprof_program_${target}")
    get_property(name_taken GLOBAL PROPERTY "_msopprof_case_${target}_source_directory")
    if(type STREQUAL "EXECUTABLE" AND NOT has_case AND NOT name_taken)
      get_target_property(directory ${target} BINARY_DIR)
      set_property(GLOBAL PROPERTY _msopprof_caller DIRECTORY "${directory}")
      _msopprof_automatic_options(options ${target})
      msopprof_collect(${target} ${options})
    endif()
  endforeach()
  get_property(cases GLOBAL PROPERTY _msopprof_cases)
  if("${cases}" STREQUAL "")
    message(WARNING "msopprof-collect: no executable target matches MSOPPROF_AUTO_TARGETS=${MSOPPROF_AUTO_TARGETS}")
  endif()
endfunction()

_msopprof_finish_later()
