# shellcheck shell=bash
# Made-up summaries, for testing what reads them.

# summary FILE KERNELS [EDIT]: both are jq. KERNELS may use kernel(NAME; SAMPLES), metric(NAME; UNIT; SAMPLES) and
# lines(FILE; [[LINE, COST]...]); EDIT changes the whole document. $hostile is a name that is markup in every format.
summary() {
    jq -n --arg hostile $'=x<b>&"|`*[a](http://e) @me \033[31m\n# 算' '
        def metric($name; $unit; $samples): .metrics[$name] = {unit: $unit, samples: $samples};
        def kernel($name; $samples): {name: $name} | metric("duration_us"; "us"; $samples);
        def lines($file; $rows): .hot_lines += ($rows | map({file: $file, line: .[0], cost: .[1]}));
        {schema: "msopprof-summary/v1", backend: "msprof", conditions: {chip: "A"}, kernels: ['"$2"']} | '"${3:-.}" >"$1"
}
