# shellcheck shell=bash
printf '%064d  a/b.csv\n\\%064d  line\\nbreak\\\\\n' 1 2 >plain
printf '\xef\xbb\xbf%063dF *./a b\r\n\r\n' 3 >windows
