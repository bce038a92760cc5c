#!/usr/bin/env bash
# Run by `./dev lint [PATH...]`, after a build with warnings as errors.
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/.." && pwd)
cd "$ROOT"
# shellcheck source=setup.sh
source tools/setup.sh
need_packages clang-format clang-tidy shellcheck cmake-lint
status=0

# check REGEX COMMAND...: runs the command over the chosen files that match.
check() {
    echo "$2"
    { grep -E "$1" <<<"$files" || true; } | xargs -r -d '\n' -n 8 -P "$(nproc)" "${@:2}" || status=1
}

files=$(git ls-files -co --exclude-standard -- "${@:-.}")
check '\.(c|h|cpp|cu)$' clang-format --dry-run -Werror
check '^(src|tests)/.*\.c$' clang-tidy --quiet -p build/dev --extra-arg=-fno-caret-diagnostics --extra-arg=-w
check '(\.sh|\.bash|/needs|^dev|^\.ci/run)$' shellcheck
echo structure
bash tools/structure.sh || status=1
check '(CMakeLists\.txt|\.cmake)$' cmake-lint --suppress-decorations
if grep -qE '\.m?js$' <<<"$files"; then
    need_node_modules
    echo "eslint, tsc"
    npm run --silent lint || status=1
fi
exit "$status"
