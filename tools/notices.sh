#!/usr/bin/env bash
# notices.sh MAP SYSROOT FOLDER: fills FOLDER with the notice of every library that the linker's MAP names.
# SYSROOT is from need_debs. A library that none of its packages holds, or that has no notice, is an error.
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=setup.sh
source "$ROOT/tools/setup.sh"
map=$1 sysroot=$(realpath "$2") folder=$3

# field PACKAGE NAME
field() {
    sed -n "s/^$2: //p" "$sysroot/.packages/$1.control"
}

# The project's own files are named relative to the build tree.
mapfile -t linked < <(sed -n 's|^LOAD /|/|p' "$map" | LC_ALL=C sort -u)
((${#linked[@]})) || die "$map names no library."
declare -A files_of
for file in "${linked[@]}"; do
    path=$(realpath -m "$file")
    list=$(grep -lxF -- "${path/#"$sysroot"/.}" "$sysroot"/.packages/*.files) ||
        die "$file is linked but has no notice. Add its Debian package to tools/release_needs.sh."
    package=$(basename "$list" .files)
    [[ -s $sysroot/usr/share/doc/$package/copyright ]] ||
        die "$file is linked but has no notice. Add the package that holds /usr/share/doc/$package to tools/release_needs.sh."
    files_of[$package]+=" ${file##*/}"
done

mkdir -p "$folder/common-licenses"
cp "$ROOT/packaging/notices.md" "$folder/README.md"
for package in $(printf '%s\n' "${!files_of[@]}" | LC_ALL=C sort); do
    # "Source" is left out where it is the package's name, and has a version only where that differs.
    read -r source version < <(field "$package" Source | tr -d '()' && echo)
    source=${source:-$package}
    cp "$sysroot/usr/share/doc/$package/copyright" "$folder/$source.txt"
    echo "| $source | ${version:-$(field "$package" Version)} |${files_of[$package]} | [$source.txt]($source.txt) |"
done >>"$folder/README.md"
grep -ohP '/usr/share/common-licenses/\K[\w.+-]*\w' "$folder"/*.txt | sort -u | while read -r licence; do
    cp "$sysroot/usr/share/common-licenses/$licence" "$folder/common-licenses/"
done
