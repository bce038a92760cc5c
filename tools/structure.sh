#!/usr/bin/env bash
# structure.sh [SOURCE_FOLDER]: checks the shape of src/ that docs/development.md describes.
set -euo pipefail
cd "${1:-$(dirname "$0")/../src}"

# From the top. A folder may include those of a lower row; the folders of one row may include each other.
LAYERS=(cli mcp 'sweep history' suite cmake_tree collect output compare result v2 store backend diagnosis profile format base)
VENDOR_NEUTRAL=(base format profile store output suite compare diagnosis sweep history mcp)
PROFILERS='msprof|\bncu\b|rocprof|callgrind'

mapfile -t files < <(find . -name '*.[ch]' -printf '%P\n' | sort)

# Prints "FILE HEADER" for each include of one of our headers.
includes() {
    awk -F'"' 'BEGIN { for (i = 1; i < ARGC; i++) ours[ARGV[i]] }
        /^#include "/ {
            beside = FILENAME
            sub(/[^\/]*$/, $2, beside)
            if (beside in ours) print FILENAME, beside
            else if ($2 in ours) print FILENAME, $2
        }' "${files[@]}"
}

upward_includes() {
    includes | awk -v rows="$(printf '%s,' "${LAYERS[@]}")" '
        BEGIN {
            count = split(rows, row, ",")
            for (i = 1; i <= count; i++)
                for (j = split(row[i], folders, " "); j > 0; j--) depth[folders[j]] = i
        }
        {
            split($1, from, "/")
            split($2, to, "/")
            if (!(from[1] in depth)) print from[1] ": a folder with no row in tools/structure.sh"
            else if (to[1] in depth && depth[to[1]] < depth[from[1]]) print $1 ": includes " $2 ", which is above it"
        }' | sort -u
}

# Prints "SOURCE HEADER" for each function that a source defines and a header beside it declares.
implementations() {
    awk '/^[a-z].*[a-z0-9]\(/ && !/^(static|typedef) / {
            match($0, /[a-z0-9_]+\(/)
            name = FILENAME
            sub(/[^\/]*$/, substr($0, RSTART, RLENGTH), name)
            if (FILENAME ~ /h$/) declared_in[name] = FILENAME
            else defined_in[name] = FILENAME
        }
        END { for (name in defined_in) if (name in declared_in) print defined_in[name], declared_in[name] }' "${files[@]}" |
        sort -u
}

# A module is a header with the source of its name, and the sources with no header of their own that implement it.
# To include a header in order to implement it is not to depend on it.
module_dependencies() {
    awk 'function module(file) { return substr(file, 1, length(file) - 2) }
        FILENAME == ARGV[1] { has_header[module($1)]; next }
        FILENAME == ARGV[2] { implements[$0]; if (!(module($1) in has_header)) part_of[$1] = $2; next }
        !($0 in implements) { print module($1 in part_of ? part_of[$1] : $1), module($2) }' \
        <(printf '%s\n' "${files[@]}" | grep 'h$') <(implementations) <(includes) | sort -u
}

circles() {
    module_dependencies |
        { LC_ALL=C tsort 2>&1 >/dev/null || true; } |
        awk '/loop/ { printf "%sthese include each other in a circle:", (NR > 1 ? "\n" : ""); next }
            { printf " %s", $2 } END { if (NR) print "" }' | sort -u
}

doubled_tags() {
    awk 'match($0, /struct [a-z0-9_]+ \{/) {
            tag = substr($0, RSTART, RLENGTH - 2)
            count[tag]++
            places[tag] = places[tag] " " FILENAME ":" FNR
        }
        END { for (tag in count) if (count[tag] > 1) print tag " is defined more than once:" places[tag] }' "${files[@]}" | sort
}

named_profilers() {
    local folder
    for folder in "${VENDOR_NEUTRAL[@]}"; do
        [[ ! -d $folder ]] || grep -rnoiE "$PROFILERS" "$folder" || true
    done | sed 's/$/ is named outside its back end/'
}

problems=$(upward_includes && circles && doubled_tags && named_profilers)
[[ -z $problems ]] || echo "$problems" >&2
[[ -z $problems ]]
