# Writes OUTPUT, a C source that holds each file in FOLDER; see src/output/html/embedded.h.
file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*")
set(source "#include \"output/html/embedded.h\"\n\nconst struct embedded_file embedded_files[] = {\n")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND source "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}    {0},\n};\n")
