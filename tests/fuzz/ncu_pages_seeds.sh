# shellcheck shell=bash
for sections in LaunchStats 'LaunchStats SpeedOfLight SourceCounters PmSampling SpeedOfLight_RooflineChart'; do
    for page in raw details session sourcecuda,sass sourcesass sourcecuda detailsall rawdetails; do
        printf '%s\n' 'command ncu --replay-mode=range' "sections $sections" 'launch 1500 0 add(float *)' |
            awk -f "$ROOT/tests/doubles/ncu/pages.awk" -v page="$page" -v only=0
        printf '\f'
    done >"${#sections}"
done
