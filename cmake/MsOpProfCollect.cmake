#[=[.rst:
MsOpProfCollect
---------------

.. command:: msopprof_collect

  Add a case, and a target ``profile-<name>`` that builds, profiles, packs and gates it::

    msopprof_collect(<name>
      [TARGET <executable> | COMMAND <program>]
      [ARGS <arg>...] [ARG <word>]... [WORKING_DIRECTORY <dir>] [ENVIRONMENT <K=V>...]
      [INPUTS <path>...] [DEPENDS <target>...]
      [SETUP <command>...]... [VERIFY <command>...]... [PASS_REGEX <regex>] [INSTALLED [COMPONENT <name>]]
      [BACKEND <name>] [SOC_VERSION <version>] [DEVICE <n>]
      [PRESET <name> | FEATURES <feature>...] [KERNEL_NAME <filter>] [LAUNCH_COUNT <n>|all] [WARM_UP <n>] [REPEAT <n>]
      [DEBUG_INFO auto|in-place|off] [VARIANT <VAR=value>...]
      [GROUP <name>] [BASELINE <summary.json>] [LIMITS <rule>...]
      [ARCHIVE tar.zst|tar.gz|zip|none] [TIMEOUT <seconds>] [STRICT] [COLLECTOR_ARGS <flag>...])

  The target ``profile`` runs every case and ``profile-accept`` writes their baselines. Results go to
  ``<build>/profiles``. Arguments, paths and commands may hold generator expressions.

  ``TARGET <executable>``
    The program to run. The default is the target called ``<name>``.
  ``COMMAND <program>``
    A program that the project does not build, such as an interpreter.
  ``ARGS <arg>...``, ``ARG <word>``
    The program's arguments, in order. ``ARG`` takes one word literally, even a keyword.
  ``WORKING_DIRECTORY <dir>``
    The default is the current binary directory or, with ``INSTALLED``, the installed program's folder.
  ``ENVIRONMENT <K=V>...``
    Variables for the program and for its ``SETUP`` and ``VERIFY`` commands.
  ``INPUTS <path>...``
    Files and folders whose content the measurement depends on, relative to the current source directory.
  ``DEPENDS <target>...``
    Targets to build first, such as a module that the program loads.
  ``SETUP <command>...``
    Runs before each measurement. Repeat the keyword for more commands.
  ``VERIFY <command>...``, ``PASS_REGEX <regex>``
    Judge a plain run of the program. A wrong answer fails the case before any profiling.
  ``INSTALLED [COMPONENT <name>]``
    Runs the program from a private staged install.
  ``BACKEND <name>``
    The profiler. By default it follows from the target's languages.
  ``SOC_VERSION <version>``
    The chip to simulate; selects the Ascend simulator.
  ``DEVICE <n>``
    The device to run on, by number or UUID.
  ``PRESET <name>``, ``FEATURES <feature>...``
    What to collect. The default is the preset ``standard``.
  ``KERNEL_NAME <filter>``, ``LAUNCH_COUNT <n>|all``, ``WARM_UP <n>``, ``REPEAT <n>``
    The kernel to capture, its launches, its warm-up runs, and how often to repeat the measurement.
  ``DEBUG_INFO auto|in-place|off``
    How Source gets line tables: from a nested build (the default), by adding the flag to this build, or not at all.
  ``VARIANT <VAR=value>...``
    Builds the program in a nested tree with these cache values.
  ``GROUP <name>``
    Cases of one group are ranked against each other.
  ``BASELINE <summary.json>``, ``LIMITS <rule>...``
    The gate. The file is relative to the current source directory. With ``MSOPPROF_AGAINST=<revision>`` in the
    environment of the build, the limits are judged against that revision, and no file is needed.
  ``ARCHIVE tar.zst|tar.gz|zip|none``
    The archive's format. The default is ``tar.zst``.
  ``TIMEOUT <seconds>``
    The ceiling for each profiler run and each ``SETUP`` or ``VERIFY`` step.
  ``STRICT``
    Fails the case if any requested block is missing.
  ``COLLECTOR_ARGS <flag>...``
    More flags for ``msopprof-collect collect``. They win over the keywords.

.. command:: msopprof_sweep

  Add a sweep, and a target ``profile-<name>`` that measures its shapes and tunes its parameters::

    msopprof_sweep(<name> <keywords of msopprof_collect>
      [PARAMETER <NAME> <value>...]... [PARAMETERS_FROM <file.csv>]
      [TUNE <NAME> <value>...]... [BUDGET <n>] [SEED <n>]
      [WHERE <expression>] [DEFINITIONS <MACRO=value>...] [REFERENCE <sweep>]
      [FLOPS <expression>] [BYTES <expression>])

  ``@NAME@`` stands for a value in arguments, environment, inputs, steps, the kernel name, ``VARIANT`` and
  ``DEFINITIONS``. Expressions are C's, over bare names.

  ``PARAMETER <NAME> <value>...``, ``PARAMETERS_FROM <file.csv>``
    The shapes: every combination of these values and of the file's rows.
  ``TUNE <NAME> <value>...``
    A parameter whose best value is looked for, for each shape.
  ``BUDGET <n>``, ``SEED <n>``
    Search with this many points a shape. Without it, every point is measured.
  ``WHERE <expression>``
    Leaves out the points for which it is 0.
  ``DEFINITIONS <MACRO=value>...``
    Macros for the program and for the project's libraries that it uses.
  ``REFERENCE <sweep>``
    Another sweep, to give each shape's speed-up over.
  ``FLOPS <expression>``, ``BYTES <expression>``
    The useful work of a point, for TFLOP/s and GB/s.

Cache variables:

``MSOPPROF_TARGET_NAME``
  Replaces the word ``profile`` in the names of the targets.
``MSOPPROF_ADD_TESTS``
  Also registers each case with CTest.
#]=]
include_guard(GLOBAL)
cmake_policy(VERSION 3.16...3.25)

set(MSOPPROF_TARGET_NAME profile CACHE STRING "The word that names the profiling targets")
option(MSOPPROF_ADD_TESTS "Register each profiling case with CTest" OFF)
set_property(GLOBAL PROPERTY _msopprof_modules "${CMAKE_CURRENT_LIST_DIR}")

include("${CMAKE_CURRENT_LIST_DIR}/Arguments.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Ascend.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CaseFile.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Environment.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Finish.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Lines.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/NestedTree.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Records.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TreeFile.cmake")

# As early as possible, since a nested tree will itself repeat what the project does to its environment.
if(NOT _MSOPPROF_NESTED)
  _msopprof_write_environment_file()
endif()

# The part of the two public functions that needs their variables. `command` is the caller's name.
macro(_msopprof_add command)
  set(_msopprof_command ${command})
  # A list would lose empty words and split or merge others, so each word gets a variable of its own.
  foreach(index RANGE 0 ${word_count} 1)
    string(CONCAT word_${index} "${ARGV${index}}")
  endforeach()
  # auto.cmake calls on behalf of other directories.
  get_property(caller GLOBAL PROPERTY _msopprof_caller)
  get_directory_property(source_directory ${caller} SOURCE_DIR)
  get_directory_property(binary_directory ${caller} BINARY_DIR)

  _msopprof_check_name()
  _msopprof_parse_arguments()
  _msopprof_check_arguments()
  _msopprof_check_ascend_arguments()
  _msopprof_choose_program(target)
  _msopprof_write_case_file("${target}")
  _msopprof_add_case_target("${target}")
  _msopprof_finish_later()
endmacro()

# See the top of this file.
function(msopprof_collect name)
  set(word_count ${ARGC})
  _msopprof_add(msopprof_collect)
endfunction()

# See the top of this file.
function(msopprof_sweep name)
  set(word_count ${ARGC})
  _msopprof_add(msopprof_sweep)
endfunction()
