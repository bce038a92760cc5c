#!/bin/sh
# Runs a link command without the options that strip symbols and line tables.
held=
for word; do
    shift
    case $word in
    -s | -S | --strip-all | --strip-debug)
        held=
        continue
        ;;
    -Xlinker)
        held=yes
        continue
        ;;
    -Wl,*)
        word=$(printf '%s\n' "$word," | sed -E -e :again -e 's/,(-s|-S|--strip-all|--strip-debug),/,/' -e tagain)
        word=${word%,}
        [ "$word" != -Wl ] || continue
        ;;
    esac
    set -- "$@" ${held:+-Xlinker} "$word"
    held=
done
exec "$@"
