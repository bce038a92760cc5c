# shellcheck shell=bash
printf 'one\r\n[INFO] two\n\n\nthree [x]\r\nlast' >log
