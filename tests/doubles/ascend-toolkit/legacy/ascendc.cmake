include(ExternalProject)
set(ascendc_legacy_folder "${CMAKE_CURRENT_LIST_DIR}")

# The device code is -O3 unless the OPTIONS of <name>_interface say otherwise; no other flag reaches it.
function(ascendc_library name type source)
  set(tree "${CMAKE_CURRENT_BINARY_DIR}/${name}_device")
  add_library(${name}_interface INTERFACE)
  externalproject_add(
    ${name}_device
    SOURCE_DIR "${ascendc_legacy_folder}/device"
    BINARY_DIR "${tree}"
    CMAKE_ARGS "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${source}"
               "-DOPTIONS=$<JOIN:$<TARGET_PROPERTY:${name}_interface,OPTIONS>,::>"
    BUILD_ALWAYS TRUE
    BUILD_BYPRODUCTS "${tree}/stub.o"
    INSTALL_COMMAND "")
  set_source_files_properties("${tree}/stub.o" PROPERTIES GENERATED TRUE EXTERNAL_OBJECT TRUE)
  add_library(${name} ${type} "${tree}/stub.o")
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  add_dependencies(${name} ${name}_device)
endfunction()

# Each call replaces the options.
function(ascendc_compile_options name visibility)
  set_target_properties(${name}_interface PROPERTIES OPTIONS "${ARGN}")
endfunction()
