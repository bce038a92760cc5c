cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(AscendAdd LANGUAGES ASC CXX)

set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "The NPU architecture: dav-2201 for Atlas A2 and A3")
add_executable(add add.asc)
target_compile_options(add PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)

find_package(MsOpProfCollect REQUIRED)
msopprof_collect(add PASS_REGEX "add: correct")

option(SWEEP "Also tune the tile and the buffers, for each length" OFF)
if(SWEEP)
  msopprof_sweep(tune TARGET add PASS_REGEX "add: correct"
                 PARAMETER N 16384 262144
                 TUNE TILE 256 4096
                 TUNE BUFFERS 1 2
                 WHERE "N % (8 * TILE) == 0"
                 DEFINITIONS TOTAL_LENGTH=@N@ TILE_LENGTH=@TILE@ BUFFER_COUNT=@BUFFERS@
                 BYTES "3 * 4 * N")
endif()
