# What only CMake code can know of an Ascend C build: its run mode, and the legacy ascendc_library().

# The variables that src/backend/msprof/build.c reads and that provenance records. A project may set them outside the
# cache.
set_property(GLOBAL PROPERTY _msopprof_settings CMAKE_ASC_RUN_MODE RUN_MODE ENABLE_SIMULATOR SOC_VERSION NPU_MODEL
                                                CMAKE_ASC_ARCHITECTURES NPU_ARCH SCENARIO_NUM)

# Sees the variables of msopprof_collect(). SOC_VERSION implies the back end.
function(_msopprof_check_ascend_arguments)
  if(DEFINED arg_SOC_VERSION AND DEFINED arg_BACKEND AND NOT arg_BACKEND MATCHES "^msprof$|\\$<")
    _msopprof_refuse("SOC_VERSION selects the Ascend simulator, which contradicts BACKEND ${arg_BACKEND}. "
                     "Keep one of them")
  elseif(DEFINED arg_SOC_VERSION AND NOT DEFINED arg_BACKEND)
    _msopprof_record(arg_records BACKEND msprof)
    set(arg_records "${arg_records}" PARENT_SCOPE)
  endif()
endfunction()

# A legacy library compiles its kernels in sub-builds, whose flags are the OPTIONS of a second target. Gives that
# target, or "".
function(_msopprof_find_legacy_interface out target)
  set(${out} "" PARENT_SCOPE)
  if(NOT TARGET ${target}_interface OR NOT COMMAND ascendc_library)
    return()
  endif()
  get_target_property(type ${target}_interface TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY" AND CMAKE_VERSION VERSION_LESS 3.19)
    message(WARNING "msopprof_collect: the device flags of the legacy library ${target} can be read and changed only "
                    "with CMake 3.19 or later. Upgrade, or add -g with ascendc_compile_options()")
  else()
    set(${out} ${target}_interface PARENT_SCOPE)
  endif()
endfunction()

# Warns of a build that would silently profile old code.
function(_msopprof_check_ascend_generator)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if("ASC" IN_LIST languages AND CMAKE_GENERATOR MATCHES "Makefiles" AND CMAKE_VERSION VERSION_LESS 3.20)
    message(WARNING "msopprof_collect: with Makefiles, CMake before 3.20 does not rebuild an ASC source when one of "
                    "its headers changes, so a profile may be of old code. Use Ninja or a newer CMake")
  endif()
endfunction()
