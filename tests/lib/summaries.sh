# shellcheck shell=bash
# Made-up summaries, for testing what reads them.

# summary FILE KERNELS [EDIT]: both are jq. KERNELS may use kernel(NAME; SAMPLES), metric(NAME; UNIT; SAMPLES) and
# lines(FILE; [[LINE, COST]...]), or launched(NAME; [[SHAPE, DURATION]...]). EDIT changes the whole document, and may use
# census({NAME: COUNT...}). $hostile is a name that is markup in every format.
summary() {
    jq -n --arg hostile $'=x<b>&"|`*[a](http://e) @me \033[31m\n# 算' '
        def metric($name; $unit; $samples): .metrics[$name] = {unit: $unit, samples: $samples};
        def kernel($name; $samples): {name: $name} | metric("duration_us"; "us"; $samples);
        def lines($file; $rows): .hot_lines += ($rows | map({file: $file, line: .[0], cost: .[1]}));
        def launched($name; $launches): {name: $name, launches: [$launches | to_entries[] |
            {index: .key, shape: .value[0], duration_us: .value[1]}]} |
            metric("duration_us"; "us"; [$launches | map(.[1]) | sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2]);
        def census($counts): .census = ($counts | to_entries | map({name: .key, count: .value}));
        {schema: "msopprof-summary/v1", backend: "msprof", conditions: {chip: "A"}, kernels: ['"$2"']} | '"${3:-.}" >"$1"
}
