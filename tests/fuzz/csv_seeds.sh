# shellcheck shell=bash
printf 'name,time,\n"a ""b"",\nc",16.5,\nd,NA,\ne,"1,234",\n' >plain
printf '\xef\xbb\xbfTitle\r\n\r\nName;Time\r\na;1.234,5\r\nb;1.234\r\n\xcb\xe3\xd7\xd3;1 234,5e3\r\n' >german
printf 'name\ttime\n算子😀\t1,5\n' | iconv -f UTF-8 -t UTF-16 >wide
