# shellcheck shell=bash
printf '%s' '{"traceEvents": [{"name":"MOV","ts":1734567890123456.789,"dur":-1.5e-3,"args":{"a":[true,false,null]}}]}' >trace
printf '%s' '["\u00e9\ud83d\ude00\n\\\"\/", "算子", 0, -0.0, 1E+2, {}, [[]]]' >scalars
printf '\007%s' '["ab\u00e9算", 12.5e3, false]' >edge
