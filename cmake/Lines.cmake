# Gives a target's code line tables, in a nested tree or in place, and changes nothing else about it.

# The flag for one language, as a generator expression.
function(_msopprof_lines_option out language)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(flag -g)
  if(language STREQUAL "CUDA")
    # nvcc's -g reaches only host code, and its -G changes the device code.
    set(flag "$<IF:$<CUDA_COMPILER_ID:NVIDIA>,-lineinfo,-g>")
  elseif(language MATCHES "^(C|CXX)$" AND NOT "ASC" IN_LIST languages)
    # Valgrind 3.19 cannot read clang's DWARF 5.
    set(flag "$<IF:$<${language}_COMPILER_ID:Clang>,-gdwarf-4,-g>")
  elseif(NOT language MATCHES "^(C|CXX|ASC|HIP|Fortran)$")
    set(${out} "" PARENT_SCOPE)
    return()
  endif()
  # SHELL: keeps CMake from dropping it as a repeat of an earlier -g that a later flag has undone or narrowed.
  set(${out} "$<$<COMPILE_LANGUAGE:${language}>:SHELL:${flag}>" PARENT_SCOPE)
endfunction()

# Adds the flag, and takes -s off the link command.
function(_msopprof_add_lines target)
  get_property(done GLOBAL PROPERTY _msopprof_lines_${target})
  get_target_property(type ${target} TYPE)
  if(done)
    return()
  endif()
  set_property(GLOBAL PROPERTY _msopprof_lines_${target} TRUE)
  _msopprof_find_legacy_interface(interface ${target})
  if(interface)
    set_property(TARGET ${interface} APPEND PROPERTY OPTIONS -g)
  endif()
  if(type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
    return()
  endif()

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  foreach(language IN LISTS languages)
    _msopprof_lines_option(option ${language})
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS ${option})
  endforeach()
  # -s can come from variables, properties and libraries of any directory. Only the command has them all.
  if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
    get_property(modules GLOBAL PROPERTY _msopprof_modules)
    get_property(launcher TARGET ${target} PROPERTY RULE_LAUNCH_LINK)
    set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK "sh \"${modules}/scripts/link-unstripped.sh\" ${launcher}")
  endif()
endfunction()
