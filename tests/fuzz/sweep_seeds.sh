# shellcheck shell=bash
printf '\xef\xbb\xbfM;TYPE\r\n"1 024";fp16\r\n0,5;"a;b"\r\n' >shapes
printf '%s' '{"schema": "msopprof-sweep/v1", "name": "a", "metric": "duration_us", "swept": ["M"], "tuned": ["T"],
"points": [{"parameters": {"M": 1, "T": "x"}, "status": "ok", "value": 2}, {"parameters": {"M": 2, "T": 1}, "reason": "no"}],
"best": [{"parameters": {"M": 1, "T": "x"}, "value": 2, "flops": 8, "tied_with": [{"M": 1, "T": 2}]}],
"without_best": [{"parameters": {"M": 2}, "reason": "no"}]}' >result
sed 's/"tuned"/"other"/' result >tied_but_not_tuned
