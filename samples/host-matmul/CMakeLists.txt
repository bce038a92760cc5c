cmake_minimum_required(VERSION 3.16)
project(HostMatmul LANGUAGES C)

add_executable(matmul main.c matmul.c)

find_package(MsOpProfCollect REQUIRED)
foreach(kernel naive tiled)
  msopprof_collect(${kernel} TARGET matmul ARGS ${kernel} KERNEL_NAME matmul_${kernel} PASS_REGEX "correct"
                   GROUP matmul)
endforeach()
