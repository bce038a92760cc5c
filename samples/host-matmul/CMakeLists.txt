cmake_minimum_required(VERSION 3.16)
project(HostMatmul LANGUAGES C)

add_executable(matmul main.c matmul.c)

find_package(MsOpProfCollect REQUIRED)
foreach(kernel naive tiled)
  msopprof_collect(${kernel} TARGET matmul ARGS ${kernel} KERNEL_NAME matmul_${kernel} PASS_REGEX "correct"
                   GROUP matmul)
endforeach()

option(SWEEP "Also tune the tile, by time" OFF)
set(SWEEP_SIZES 256 512 CACHE STRING "The sizes of matrix to tune for")
set(SWEEP_SECONDS 1 CACHE STRING "The longest time to spend timing one point; 0 takes five runs")
if(SWEEP)
  set(timed TARGET matmul BACKEND perf PASS_REGEX "correct" COLLECTOR_ARGS --perf-seconds=${SWEEP_SECONDS}
            PARAMETER N ${SWEEP_SIZES} FLOPS "2 * N * N * N")
  msopprof_sweep(untuned ${timed} ARGS naive DEFINITIONS MATRIX_SIZE=@N@)
  msopprof_sweep(tune ${timed} ARGS tiled REFERENCE untuned
                 TUNE ROWS 1 4 16 64 256
                 TUNE COLUMNS 4 16 64 256 512
                 WHERE "ROWS <= N && COLUMNS <= N" BUDGET 8
                 DEFINITIONS MATRIX_SIZE=@N@ TILE_ROWS=@ROWS@ TILE_COLUMNS=@COLUMNS@)
endif()
