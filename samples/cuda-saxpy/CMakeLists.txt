cmake_minimum_required(VERSION 3.18)
project(CudaSaxpy LANGUAGES CXX CUDA)

add_executable(saxpy saxpy.cu)

find_package(MsOpProfCollect REQUIRED)
foreach(kernel strided coalesced)
  msopprof_collect(${kernel} TARGET saxpy ARGS ${kernel} KERNEL_NAME saxpy_${kernel} PASS_REGEX "correct" GROUP saxpy)
endforeach()

option(SWEEP "Also tune the block size of both kernels, for each length" OFF)
if(SWEEP)
  foreach(kernel strided coalesced)
    msopprof_sweep(tune_${kernel} TARGET saxpy ARGS ${kernel} KERNEL_NAME saxpy_${kernel} PASS_REGEX "correct"
                   LAUNCH_COUNT all
                   PARAMETER N 1048576 16777216
                   TUNE THREADS 128 512
                   DEFINITIONS ELEMENT_COUNT=@N@ THREADS_PER_BLOCK=@THREADS@
                   BYTES "3 * 4 * N * launches" GROUP lengths REFERENCE tune_strided)
  endforeach()
endif()
