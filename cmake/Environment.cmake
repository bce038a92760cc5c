# Writes down the environment of this configuration, so that nested trees are configured in it too.
# src/cmake_tree/configured_environment.c reads it.

# Whether the variable `name` may hold a credential. A count or a switch does not, whatever it is called.
function(_msopprof_is_credential out name)
  string(TOUPPER "${name}" upper)
  set(words "PASS|KEYS?|APIKEY|AUTH|AUTHORIZATION|COOKIE|JWT|PAT|PW")
  set(${out} FALSE PARENT_SCOPE)
  if("$ENV{${name}}" MATCHES "://[^/ ]*@")
    set(${out} TRUE PARENT_SCOPE)
  elseif(upper MATCHES "TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|(^|_)(${words})(_|$)"
         AND NOT "$ENV{${name}}" MATCHES "^([0-9]?[0-9]?[0-9]?[0-9]?[0-9]?|ON|OFF)$")
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Only its owner can read the file, and it has only the names of credentials.
function(_msopprof_write_environment_file)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E environment OUTPUT_VARIABLE listing)
  string(REGEX MATCHALL "\n[A-Za-z_][A-Za-z0-9_]*=" names "\n${listing}")
  string(REGEX REPLACE "[\n=]" "" names "${names}")
  list(REMOVE_DUPLICATES names)
  set(text "")
  foreach(name IN LISTS names)
    _msopprof_is_credential(is_credential ${name})
    if(is_credential)
      _msopprof_record(text withheld ${name})
    elseif(DEFINED ENV{${name}})
      _msopprof_record(text variable "${name}=$ENV{${name}}")
    endif()
  endforeach()
  set(path "${CMAKE_BINARY_DIR}/_msopprof/environment")
  file(WRITE "${path}" "")
  execute_process(COMMAND chmod 600 "${path}")
  file(APPEND "${path}" "${text}")
endfunction()
