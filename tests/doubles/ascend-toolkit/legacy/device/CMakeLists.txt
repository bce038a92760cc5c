cmake_minimum_required(VERSION 3.16)
project(Device LANGUAGES NONE)

string(REPLACE "::" ";" options "${OPTIONS}")
file(GENERATE OUTPUT options.txt CONTENT "${options}")
add_custom_command(
  OUTPUT stub.o
  COMMAND "$ENV{ASCEND_HOME_PATH}/bin/bisheng" -fPIC -O3 -Xaicore-start ${options} -Xaicore-end -o stub.o -c "${SOURCE}"
  COMMAND objcopy --rename-section .aicore_binary=.ascend.kernel.ascend910b1.stub stub.o
  DEPENDS "${SOURCE}" "${CMAKE_CURRENT_BINARY_DIR}/options.txt"
  COMMENT "Compiling the device code"
  VERBATIM)
add_custom_target(device ALL DEPENDS stub.o COMMENT "")
