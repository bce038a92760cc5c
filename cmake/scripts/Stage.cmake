# A script: installs part of the build tree ROOT below STAGE, for a case with INSTALLED.
#
# It runs the install rules of DIRECTORIES (a list), of the directories above them and of those below the first. Targets
# that are not built are passed over, which `cmake --install` cannot do. The files and folders that were installed and
# are not targets are listed in SOURCES, one a line. CMAKE_INSTALL_CONFIG_NAME and COMPONENT have their usual meaning.
cmake_policy(VERSION 3.16...3.25)
set(ENV{DESTDIR} "${STAGE}")
unset(ENV{CMAKE_INSTALL_MODE})
file(WRITE "${SOURCES}" "")

# Stands in for file(INSTALL) of anything but a target.
function(_msopprof_install_files)
  file(INSTALL ${ARGV})
  list(FIND ARGV FILES first)
  list(SUBLIST ARGV ${first} -1 words)
  foreach(word IN LISTS words)
    if(word STREQUAL "REGEX")
      break()
    elseif(IS_ABSOLUTE "${word}" AND EXISTS "${word}")
      file(APPEND "${SOURCES}" "${word}\n")
    endif()
  endforeach()
endfunction()

# Runs one directory's rules, if they are wanted.
function(_msopprof_install_directory directory)
  list(GET DIRECTORIES 0 first)
  string(FIND "${directory}/" "${first}/" below_first)
  string(FIND ";${DIRECTORIES};" ";${directory}/" above_one)
  get_property(done GLOBAL PROPERTY "_msopprof_done_${directory}")
  if(done OR NOT (below_first EQUAL 0 OR above_one GREATER -1 OR directory IN_LIST DIRECTORIES))
    return()
  elseif(NOT EXISTS "${directory}/cmake_install.cmake")
    return()
  endif()
  set_property(GLOBAL PROPERTY "_msopprof_done_${directory}" TRUE)

  file(READ "${directory}/cmake_install.cmake" rules)
  string(REGEX REPLACE " TYPE (EXECUTABLE|SHARED_LIBRARY|STATIC_LIBRARY|MODULE) " " TYPE \\1 OPTIONAL " rules
                       "${rules}")
  string(REGEX REPLACE "file\\(INSTALL (DESTINATION \"[^\"]*\" TYPE (FILE|PROGRAM|DIRECTORY) )"
                       "_msopprof_install_files(\\1" rules "${rules}")
  string(REGEX REPLACE "include\\(\"([^\"]*)/cmake_install.cmake\"\\)" "_msopprof_install_directory(\"\\1\")" rules
                       "${rules}")
  # The user's own install manifest stays as it is.
  string(REGEX REPLACE "file\\(WRITE \"[^\"]*(CMAKE_INSTALL_MANIFEST}|install_local_manifest.txt)\"" "set(unused" rules
                       "${rules}")
  string(MD5 copy "${directory}")
  file(WRITE "${SOURCES}.${copy}.cmake" "${rules}")
  include("${SOURCES}.${copy}.cmake")
  file(REMOVE "${SOURCES}.${copy}.cmake")
endfunction()

# A directory added with EXCLUDE_FROM_ALL is not reached from the top.
foreach(directory IN LISTS ROOT DIRECTORIES)
  _msopprof_install_directory("${directory}")
endforeach()
