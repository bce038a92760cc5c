# shellcheck shell=bash
printf '(A == 0 || B %% 32 != 0) && A * B <= 1024\n16\n48' >condition
printf '2.5e3 * A / -B + (~A & 0xff) << 2 >> 1\n-9223372036854775808\n1' >arithmetic
printf '!(A == "fp16") ? B ^ 3 | 1 : .5\nfp16\n0x10' >choice
