# Copy into .gitlab-ci.yml, or include it from there. Builds, profiles, gates, posts the summary and keeps the archives.
#
# Set the CI variable MSOPPROF_PACKAGE_URL to your copy of the msopprof-collect .tar.gz, unless the image has the program
# already. With PROFILE_NOTE_TOKEN (a masked access token with the api scope), the summary is also posted to the merge
# request. For a device back end, use your toolkit's image and add the runner's tags.
profile:
  image: debian:12
  timeout: 1h
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    # The archives hold your source text. "--without source" leaves it out.
    PACK_OPTIONS: ""
    GIT_DEPTH: "0"
  before_script:
    - set -o pipefail
    - |
      if ! type cmake make c++ git curl valgrind; then
        apt-get update
        apt-get install -y --no-install-recommends cmake make g++ git curl ca-certificates valgrind
      fi
    - |
      if ! command -v msopprof-collect; then
        mkdir -p build/msopprof
        curl -fsSL "${MSOPPROF_PACKAGE_URL:?set this variable to the URL of the .tar.gz package}" |
          tar -xz --strip-components=1 -C build/msopprof
        export PATH="$PWD/build/msopprof/bin:$PATH"
      fi
  script:
    - cmake -S . -B build -DCMAKE_BUILD_TYPE=Release
    - cmake --build build --parallel "$(nproc)"
    # A merge request is judged against the commit that it builds on, and a push against each case's BASELINE.
    - export MSOPPROF_AGAINST=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
    # The gate's status waits for the last line, so that the summary and the archives are made after a failure too.
    # In after_script, their own failures would not fail the job.
    - gate=0
    - cmake --build build --target profile 2>&1 | tee profile.log || gate=$?
    - |
      {
        msopprof-collect show build/profiles/index.json --format markdown || echo 'No case gave a result.'
        printf '\n<details><summary>The end of the log, with the gate</summary>\n\n'
        tail -n 100 profile.log | sed 's/^/    /'
        printf '\n</details>\n'
      } >profile-summary.md
    - |
      shopt -s nullglob
      read -ra options <<<"$PACK_OPTIONS"
      for manifest in build/profiles/*/collection_manifest.json; do
        folder=$(dirname "$manifest")
        msopprof-collect pack "$folder" -o "profile-archives/$(basename "$folder").tar.zst" "${options[@]}"
      done
    - |
      if [ -n "${PROFILE_NOTE_TOKEN:-}" ] && [ -n "${CI_MERGE_REQUEST_IID:-}" ]; then
        printf 'PRIVATE-TOKEN: %s\n' "$PROFILE_NOTE_TOKEN" |
          curl -fsS --header @- --data-urlencode body@profile-summary.md --output /dev/null \
            "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      fi
    - exit "$gate"
  artifacts:
    when: always
    expire_in: 30 days
    expose_as: profile
    paths:
      - profile-summary.md
      - profile-archives/
