# shellcheck shell=bash
# Follows a page of the manual. Source it after project.sh.
# The page's `sh` blocks are its commands, and a `text` block is output of the `sh` block before it. A command that
# ends with the comment `# fails` must fail, and every other must succeed.

# shows FILE: whether standard input holds each part of FILE between its `...`, in order. Figures, commit hashes, bars
# and spacing may differ. Words, signs and the numbers of source lines may not.
shows() {
    perl -CSD -0777 -e '
        sub plain {
            local $_ = shift;
            s/\b[0-9a-f]{10}\b/N/g;
            s/(?<![\w:])\d+(?:[,.]\d+)*/N/g;
            s/[\x{2580}-\x{259f}#\s]+/ /g;
            return s/^ | $//gr;
        }
        my ($shown, $printed, $at) = (scalar <>, plain(scalar <STDIN>), 0);
        for my $part (map { plain($_) } split /\.\.\./, $shown) {
            $at = index $printed, $part, $at;
            $at >= 0 or print(STDERR "not printed: $part\n"), exit 1;
            $at += length $part;
        }' "$1"
}

# follow_page NAME: the installed copy of the page. Each block's output is left in pages/printed.N.
follow_page() {
    local shown prefix="$SHARED/the prefix"
    mkdir pages
    awk -v pages="$PWD/pages" '
        /^```sh$/ { kind = "sh"; printf "exec >\"%s/printed.%02d\" 2>&1\n", pages, ++count; next }
        /^```text$/ { kind = "text"; next }
        /^```/ { kind = ""; next }
        kind == "text" { print >sprintf("%s/shown.%02d", pages, count) }
        kind == "sh" && sub(/ +# fails$/, "") { print "if " $0 "; then exit 1; fi"; next }
        kind == "sh" { print }' "$prefix/share/doc/msopprof-collect/docs/$1" >commands
    PATH=$prefix/bin:${PATH#"$BUILD/bin:"} GIT_CONFIG_GLOBAL=/dev/null bash -e commands ||
        fail "a command of $1 ended otherwise than the page says:"$'\n'"$(tail -n 40 "$(find pages -name 'printed.*' | sort | tail -n 1)")"
    for shown in pages/shown.*; do
        shows "$shown" <"${shown/shown/printed}" || fail "$1 shows other output than:"$'\n'"$(cat "${shown/shown/printed}")"
    done
}
