# shellcheck shell=bash
echo 'int _start(int x) { return 2 * x; }' | cc -x c -g -c - -o device.o
printf '.section .device.a,"a"\n.ascii "header"\n.incbin "device.o"\n' | cc -x assembler -c - -o host.o
cc -nostdlib -pie -Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=4096 device.o -o program
ar rcD library.a host.o
