# shellcheck shell=bash
printf '%s\036\n' {source_root,build_root,results,scripts,cmake,generator}=/x language=ASC COMPILER=/bin/cc \
    target=a type=EXECUTABLE 'uses=b;m' file=/x/a 'objects=/x/./a.o' \
    target=b type=STATIC_LIBRARY uses=a sub_build_language=ASC 'sub_build_flags=-O2;-g' >tree
printf '%s\n' '//help' 'A_DIR:PATH=/source/a' '"B:C":STRING=x;y' 'D:INTERNAL=1' 'FETCHCONTENT_BASE_DIR:PATH=/x' \
    'FETCHCONTENT_SOURCE_DIR_E:PATH=' 'CMAKE_INSTALL_PREFIX:PATH=/source/out' >cache
printf '%s' "cc -D'A=b c' \"-I/d \\\"e\" f\\ g ''" >line
# shellcheck disable=SC2016
printf '%s\n' 'ASC_FLAGS = -DA=$$x\#' $'\tcd /x && cc $(ASC_FLAGS) $(B) $$ -o a.o -c /a.c' >rules
