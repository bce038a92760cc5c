# The private files that describe the work to the collector; src/cmake_tree/records.h reads them.
#
# A record is KEY=VALUE, the byte 0x1e and a newline. Nothing is escaped, because generator expressions are expanded
# after CMake code could escape their results.

# Appends a record, whose value may hold generator expressions, to the variable `buffer`.
function(_msopprof_record buffer key value)
  string(ASCII 30 end)
  set(${buffer} "${${buffer}}${key}=${value}${end}\n" PARENT_SCOPE)
endfunction()

# Appends a record whose value stays as it is.
function(_msopprof_record_literal buffer key value)
  string(ASCII 30 end)
  string(REPLACE "$<" "$<1:$><" value "${value}")
  set(${buffer} "${${buffer}}${key}=${value}${end}\n" PARENT_SCOPE)
endfunction()

# The folder `name` of the build tree, or its subfolder for the configuration being built.
function(_msopprof_folder out name)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND name "/$<CONFIG>")
  endif()
  set(${out} "${CMAKE_BINARY_DIR}/${name}" PARENT_SCOPE)
endfunction()
