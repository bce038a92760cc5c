cmake_minimum_required(VERSION 3.16)
project(HostMatmul LANGUAGES C)

add_executable(matmul main.c matmul.c)

find_package(MsOpProfCollect REQUIRED)
foreach(kernel naive tiled)
  msopprof_collect(${kernel} TARGET matmul ARGS ${kernel} KERNEL_NAME matmul_${kernel} PASS_REGEX "correct"
                   GROUP matmul)
endforeach()

option(SWEEP "Also tune the tile, by time" OFF)
if(SWEEP)
  msopprof_sweep(tune TARGET matmul BACKEND perf ARGS tiled PASS_REGEX "correct" COLLECTOR_ARGS --perf-seconds=1
                 PARAMETER N 256 512
                 TUNE ROWS 1 4 16 64 256
                 TUNE COLUMNS 4 16 64 256 512
                 WHERE "ROWS <= N && COLUMNS <= N" BUDGET 8
                 DEFINITIONS MATRIX_SIZE=@N@ TILE_ROWS=@ROWS@ TILE_COLUMNS=@COLUMNS@
                 FLOPS "2 * N * N * N")
endif()
