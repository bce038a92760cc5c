# shellcheck shell=bash
"$TOOLS/make_callgrind" 1500 >generated
cat >launch <<'TEXT'
# callgrind format
pid: 7
cmd: sum|oper*
thread: 2
desc: D1 cache: 32768 B, 64 B, 8-way associative
desc: Trigger: --dump-after=int ns::sum<int>(int*) [clone .isra.0]
positions: instr line
events: Ir Dr
ob=(1) /build/app
fl=(1) /build/out/../a.c
fn=(1) main
cfn=(2) int ns::sum<int>(int*) [clone .isra.0]
calls=1 0x10 5
0x4 9 30
fn=(2)
+12 -4 20 2
cfn=(3) (anonymous namespace)::V::operator()(int)'2
calls=3 * *
* * 10
fn=(3)
fi=(2) b.h
+1 +1 10
totals: 30 2
TEXT
