cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(AscendAdd LANGUAGES ASC CXX)

set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "The NPU architecture: dav-2201 for Atlas A2 and A3")
add_executable(add add.asc)
target_compile_options(add PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)

find_package(MsOpProfCollect REQUIRED)
msopprof_collect(add PASS_REGEX "add: correct")
