# The names that BACKEND accepts.
function(_msopprof_list_backends out)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}/src/backend")
  file(GLOB names CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*/backend.c")
  list(TRANSFORM names REPLACE "/.*" "")
  list(TRANSFORM names REPLACE "_" "-")
  set(${out} "${names}" PARENT_SCOPE)
endfunction()
