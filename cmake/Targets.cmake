# The profiling targets and tests.

# Replaces an alias in `variable` with the target that it stands for.
function(_msopprof_resolve_alias variable)
  if(TARGET "${${variable}}")
    get_property(aliased TARGET "${${variable}}" PROPERTY ALIASED_TARGET)
    if(aliased)
      set(${variable} "${aliased}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Adds a target that calls `msopprof-collect run` with the further arguments.
function(_msopprof_add_run_target name)
  if(TARGET ${name})
    message(FATAL_ERROR "msopprof_collect: the project already has a target called ${name}. Configure with "
                        "-DMSOPPROF_TARGET_NAME=<word> to name the profiling targets differently")
  endif()
  # Without USES_TERMINAL, Ninja would hold back the progress until the end.
  add_custom_target(${name} COMMAND MsOpProfCollect::collector run ${ARGN} COMMENT "Profiling" USES_TERMINAL VERBATIM)
  add_dependencies(${name} MsOpProfCollect::collector)
endfunction()

# Sees the variables of msopprof_collect(), and keeps what the end of the configuration needs of them.
function(_msopprof_add_case_target target)
  _msopprof_folder(folder _msopprof)
  _msopprof_add_run_target(${MSOPPROF_TARGET_NAME}-${name} "${folder}/${name}.case")
  set(needs "")
  foreach(needed IN LISTS target arg_needs)
    _msopprof_resolve_alias(needed)
    add_dependencies(${MSOPPROF_TARGET_NAME}-${name} "${needed}")
    list(APPEND needs "${needed}")
  endforeach()

  if(DEFINED arg_BASELINE)
    get_filename_component(baseline "${arg_BASELINE}" ABSOLUTE BASE_DIR "${source_directory}")
    get_property(owner GLOBAL PROPERTY "_msopprof_baseline_${baseline}")
    if(NOT "${owner}" STREQUAL "")
      _msopprof_refuse("the case ${owner} has the same BASELINE, and one would overwrite the other's. "
                       "Give each case its own file")
    endif()
    set_property(GLOBAL PROPERTY "_msopprof_baseline_${baseline}" "${name}")
  endif()
  if(arg_DEBUG_INFO STREQUAL "in-place")
    set_property(GLOBAL APPEND PROPERTY _msopprof_in_place ${needs})
  endif()
  set_property(GLOBAL APPEND PROPERTY _msopprof_cases "${name}")
  set_property(GLOBAL APPEND PROPERTY _msopprof_needs ${needs})
  set_property(GLOBAL PROPERTY "_msopprof_case_${name}_source_directory" "${source_directory}")
  set_property(GLOBAL PROPERTY "_msopprof_case_${name}_binary_directory" "${binary_directory}")
  set_property(GLOBAL PROPERTY "_msopprof_program_${target}" TRUE)
  foreach(keyword WORKING_DIRECTORY DEVICE GROUP)
    set_property(GLOBAL PROPERTY "_msopprof_case_${name}_${keyword}" "${arg_${keyword}}")
  endforeach()
endfunction()

# The two targets that visit every case.
function(_msopprof_add_suite_targets needs)
  _msopprof_folder(folder _msopprof)
  _msopprof_add_run_target(${MSOPPROF_TARGET_NAME} --all "${folder}")
  _msopprof_add_run_target(${MSOPPROF_TARGET_NAME}-accept --accept --all "${folder}")
  if(needs)
    add_dependencies(${MSOPPROF_TARGET_NAME} ${needs})
    add_dependencies(${MSOPPROF_TARGET_NAME}-accept ${needs})
  endif()
endfunction()

# The collector takes its own locks. CTest's keep a test from holding a job slot, and using up its time, while it waits.
function(_msopprof_add_test name)
  foreach(key binary_directory WORKING_DIRECTORY DEVICE GROUP)
    get_property(case_${key} GLOBAL PROPERTY "_msopprof_case_${name}_${key}")
  endforeach()
  get_filename_component(working_directory "${case_WORKING_DIRECTORY}" ABSOLUTE BASE_DIR "${case_binary_directory}")
  set(tag CTestMeasurement)
  if(CMAKE_VERSION VERSION_LESS 3.21)
    set(tag DartMeasurement)
  endif()
  _msopprof_folder(folder _msopprof)
  set(test ${MSOPPROF_TARGET_NAME}-${name})
  add_test(NAME ${test} COMMAND MsOpProfCollect::collector run --measurement-tag ${tag} "${folder}/${name}.case")
  set_property(TEST ${test} PROPERTY LABELS ${MSOPPROF_TARGET_NAME} ${case_GROUP})
  set_property(TEST ${test} PROPERTY RESOURCE_LOCK "msopprof-folder:${working_directory}"
                                                   "msopprof-device:${case_DEVICE}")
endfunction()
