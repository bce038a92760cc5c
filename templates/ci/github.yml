# Copy to .github/workflows/profile.yml. Builds, profiles, gates, posts the summary and keeps the archives.
#
# Set the repository variable MSOPPROF_PACKAGE_URL to your copy of the msopprof-collect .tar.gz, unless the runner has
# the program already. For a device back end, name a self-hosted runner under runs-on; the actions run on Node 24, which
# needs runner 2.327.1 or later.
name: profile

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # The archives hold your source text. "--without source" leaves it out.
  PACK_OPTIONS: ""

defaults:
  run:
    shell: bash

jobs:
  profile:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          fetch-depth: 0

      - name: Install the collector
        env:
          MSOPPROF_PACKAGE_URL: ${{ vars.MSOPPROF_PACKAGE_URL }}
        run: |
          if ! command -v msopprof-collect; then
            mkdir -p "$RUNNER_TEMP/msopprof"
            curl -fsSL "${MSOPPROF_PACKAGE_URL:?set this variable to the URL of the .tar.gz package}" |
              tar -xz --strip-components=1 -C "$RUNNER_TEMP/msopprof"
            echo "$RUNNER_TEMP/msopprof/bin" >>"$GITHUB_PATH"
          fi

      - name: Install Valgrind, which only the callgrind back end needs
        run: command -v valgrind || { sudo apt-get update && sudo apt-get install -y valgrind; }

      - name: Build
        run: |
          cmake -S . -B build -DCMAKE_BUILD_TYPE=Release
          cmake --build build --parallel "$(nproc)"

      - name: Profile and gate
        env:
          # A pull request is judged against the branch that it is for, and a push against each case's BASELINE.
          MSOPPROF_AGAINST: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
        run: cmake --build build --target profile 2>&1 | tee profile.log

      - name: Post the summary
        if: ${{ !cancelled() && hashFiles('profile.log') != '' }}
        run: |
          {
            msopprof-collect show build/profiles/index.json --format markdown || echo 'No case gave a result.'
            printf '\n<details><summary>The end of the log, with the gate</summary>\n\n'
            tail -n 100 profile.log | sed 's/^/    /'
            printf '\n</details>\n'
          } >>"$GITHUB_STEP_SUMMARY"

      - name: Pack the results
        if: ${{ !cancelled() }}
        run: |
          shopt -s nullglob
          read -ra options <<<"$PACK_OPTIONS"
          for manifest in build/profiles/*/collection_manifest.json; do
            folder=$(dirname "$manifest")
            msopprof-collect pack "$folder" -o "profile-archives/$(basename "$folder").tar.zst" "${options[@]}"
          done

      - name: Keep the archives
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: profiles
          path: profile-archives
          compression-level: 0
          retention-days: 30
