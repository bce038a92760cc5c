# shellcheck shell=bash
# The least that pack and verify accept as a collection, written without the collector.

HANDMADE_RUN=08_raw_data/run

# handmade_edit FOLDER JQ_FILTER [JQ_OPTION...]
handmade_edit() {
    jq "${@:3}" "$2" "$1/collection_manifest.json" >"$1/edited"
    mv "$1/edited" "$1/collection_manifest.json"
}

# handmade_add FOLDER NAME [NAME_IN_THE_MANIFEST]: records a file of the run folder, first writing it if need be.
handmade_add() {
    local file=$1/$HANDMADE_RUN/$2
    [[ -e $file ]] || echo "content of $2" >"$file"
    # shellcheck disable=SC2016
    handmade_edit "$1" '.files[$name] = {size: $size, sha256: $hash}' --arg name "$HANDMADE_RUN/${3:-$2}" \
        --argjson size "$(stat -c %s "$file")" --arg hash "$(sha256sum <"$file" | cut -c1-64)"
}

# handmade_collection FOLDER [NAME...]
handmade_collection() {
    local name
    mkdir -p "$1/$HANDMADE_RUN"
    printf '{"schema": "msopprof-collection/v2", "files": {}, "blocks": {"raw_data": {"result_dir": "%s"}}}\n' \
        "$HANDMADE_RUN" >"$1/collection_manifest.json"
    for name in "${@:2}"; do
        handmade_add "$1" "$name"
    done
}
