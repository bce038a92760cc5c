# shellcheck shell=bash
point='"metric":"total_duration_us","unit":"us","value":2.5,"min":2,"max":3e1,"repeats":5,"exact":false'
printf '{"schema":"msopprof-history/v1","commit":"%040d","uncommitted":false,"subject":"A \\"b\\"","committed":9,"depth":2,
"recorded":1.5,"points":[{"case":"a",%s,"summary":"%024d","conditions":{"chip":"x"}},
{"case":"a",%s,"summary":"%024d","conditions":{"chip":"y"}}]}' 1 "$point" 2 "$point" 3 >points
