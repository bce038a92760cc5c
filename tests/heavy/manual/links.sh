#!/usr/bin/env bash
# The manual as it is installed: every link leads somewhere, and the README lists every page.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"

setup_file() {
    install_package
}

list_anchors() {
    sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

test_every_link_leads_to_a_file_and_a_heading() {
    local page link file broken=() count=0
    cd "$SHARED/the prefix/share/doc/msopprof-collect"
    for page in README.md docs/*.md samples/*/README.md; do
        while read -r link; do
            count=$((count + 1))
            file=$(dirname "$page")/${link%%#*}
            [[ $link != \#* ]] || file=$page
            [[ -e $file ]] && { [[ $link != *\#* ]] || grep -qxF "${link#*#}" <(list_anchors "$file"); } ||
                broken+=("$page: $link")
        done < <(sed 's/](/\n&/g' "$page" | sed -n 's/^](\([^):]*\)).*/\1/p')
    done
    ((count > 100)) || fail "only $count links were found"
    assert_equal "${broken[*]}" ''
}

test_the_readme_lists_every_page() {
    local page
    cd "$ROOT"
    for page in docs/*.md; do
        assert_contains README.md "]($page)"
    done
}

run_tests "$@"
