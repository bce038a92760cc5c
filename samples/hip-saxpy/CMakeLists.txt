cmake_minimum_required(VERSION 3.21)
project(HipSaxpy LANGUAGES CXX HIP)

add_executable(saxpy saxpy.hip)

find_package(MsOpProfCollect REQUIRED)
foreach(kernel strided coalesced)
  msopprof_collect(${kernel} TARGET saxpy ARGS ${kernel} KERNEL_NAME saxpy_${kernel} WARM_UP 1 PASS_REGEX "correct"
                   GROUP saxpy)
endforeach()
