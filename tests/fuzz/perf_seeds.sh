# shellcheck shell=bash
printf '%s\n' '  a b 7/7 1.001:  55e3 _Z1fi+0x13 (/b/app)' 'app 7/8 1.003: PERF_RECORD_LOST lost 12' \
    'clock 6/6 1.004: 10 [unknown] (/lib/libc.so.6)' >flat
printf 'app 7/7 1.001:\n\t 1 g+0x3 (/b/app)\n\t 2 k._omp_fn.0+0x1 (/b/app)\n\t 3 main+0x2 (/b/app)\n\napp 7/8 1.5:\n\t 1 g+0x3 (/b/app)\n' >stacks
printf '%s\n' 0x0010 /usr/include/x.h:3 '/src/a.c:7 (discriminator 1)' 0x0020 '??:?' >addresses
perl -e 'print pack("a8 Q6", "PERFILE2", 0, 0, 0, 0, 56, 176), pack("L S S L4 Q", 7, 0, 32, 9, 8, 9, 8, 1),
    pack("L S S L2 a8 L2 Q", 3, 8192, 40, 9, 9, "app", 9, 9, 5), pack("L S S L2 x56 a16 L2 Q", 10, 0, 104, 9, 9, "/b/app", 9, 9, 3)' >recording
echo '{"program": "app", "kernel_name": "k", "conditions": {"chip": "x"}, "schema": "msopprof-times/v1", "return_code": 0,
    "period_us": 499, "wall_us": [900, 950], "cpu_us": [800, 850], "queued_us": [1, null], "peak_bytes": [1, 1],
    "total": 3, "lost": 0, "selected": 2, "threads": 1, "cut_short": 0, "delegated": 0, "/b/app": {"a.c": [16, 7]},
    "functions": [{"name": "k", "object": "app", "own": 2, "inclusive": 2}], "lines": [{"file": "a.c", "line": 7, "count": 2}]}' >pass
