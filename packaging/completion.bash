# shellcheck shell=bash
# Bash completion for msopprof-collect. Commands, options and choices are read from the program's own --help.

# PROGRAM COMMAND: prints "OPTION PLACEHOLDER" for each spelling of each option. Forms are padded to 30 columns.
_msopprof_collect_options() {
    "$1" "$2" --help 2>/dev/null | awk '/^  -/ {
        form = substr($0, 33, 1) == " " ? substr($0, 3, 30) : $0
        count = split(form, words, /,? +/)
        placeholder = ""
        for (i = 1; i <= count; i++) if (words[i] ~ /^[^-]/ && placeholder == "") placeholder = words[i]
        for (i = 1; i <= count; i++) if (words[i] ~ /^-/) {
            name = words[i]
            if (sub(/\[no-\]/, "", name)) print "--no-" substr(name, 3)
            print name, placeholder
        }
    }'
}

_msopprof_collect_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

_msopprof_collect() {
    local program=${1/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=${COMP_WORDS[1]} names=--help name placeholder
    COMPREPLY=()
    if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
        _msopprof_collect_offer "$("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 } /^Usage/ { exit }')" "$word"
        return
    fi
    [[ $command != -* ]] || command=collect
    # Readline makes three words of --name=value.
    if [[ $word == = ]]; then
        word=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    while read -r name placeholder; do
        names+=" $name"
        if [[ $name == "$previous" && -n $placeholder ]]; then
            # Choices are in lower case. For anything else, offering nothing lets bash offer files.
            [[ $placeholder == *[[:upper:]]* ]] || _msopprof_collect_offer "${placeholder//|/ }" "$word"
            return 0
        fi
    done < <(_msopprof_collect_options "$program" "$command")

    if [[ $word == -* ]]; then
        _msopprof_collect_offer "$names" "$word"
    elif ((COMP_CWORD == 2)); then
        _msopprof_collect_offer "$("$program" "$command" --help 2>/dev/null |
            awk 'NR == 1 && $4 ~ /^[a-z|]+$/ { gsub(/\|/, " ", $4); print $4 }')" "$word"
    fi
}

complete -o default -F _msopprof_collect msopprof-collect
