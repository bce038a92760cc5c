# shellcheck shell=bash
# shellcheck disable=SC2016
# shellcheck source=../lib/summaries.sh
source "$ROOT/tests/lib/summaries.sh"

summary plain 'kernel("_ZN2ns4kernIfEEvPT_"; [5, 6, 6, 9]) | metric("pipe_vec_pct"; "%"; [50]) | .advice = [$hostile]
    | lines("k.c"; [[1, 9], [2, 9], [5, 3]]) | .launches = [{index: 0, device: 1, duration_us: 5}]
    | .functions = [{name: "f", cost: 2}, {name: "g.isra.0", cost: 1, calls: 3}],
    (kernel("void Add_0123456789abcdef0123456789abcdef_0<1>(int)"; [1]) | .limiter = {unit: "a", percent: 3})' \
    '.exact = false | .warnings = ["w"] | .gaps.source = "why" | metric("idle_us"; "us"; [1])'
printf '%s\n' 'duration_us:-1%@ns::*' 'duration_us:+0.5%' 'idle_us:max=1e2' 'pipe_vec_pct:min=80@*' | cat - <(jq -c . plain) >limited
