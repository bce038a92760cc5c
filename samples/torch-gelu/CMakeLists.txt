cmake_minimum_required(VERSION 3.16)
project(TorchGelu LANGUAGES NONE)

find_package(MsOpProfCollect REQUIRED)
foreach(form composed fused)
  msopprof_collect(${form} BACKEND msprof-task COMMAND python3 ARGS ${CMAKE_CURRENT_SOURCE_DIR}/gelu.py ${form}
                   PASS_REGEX "correct" GROUP gelu)
endforeach()
