# Run by cpack (3.19 or later) on the staged files, whose folders would otherwise follow the packager's umask.
execute_process(COMMAND chmod -R go+rX,go-w "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
