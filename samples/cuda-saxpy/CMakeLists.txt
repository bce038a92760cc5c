cmake_minimum_required(VERSION 3.18)
project(CudaSaxpy LANGUAGES CXX CUDA)

add_executable(saxpy saxpy.cu)

find_package(MsOpProfCollect REQUIRED)
foreach(kernel strided coalesced)
  msopprof_collect(${kernel} TARGET saxpy ARGS ${kernel} KERNEL_NAME saxpy_${kernel} PASS_REGEX "correct" GROUP saxpy)
endforeach()
