# Cortex-M. Debian: gcc-arm-none-eabi, and for headers libstdc++-arm-none-eabi-dev and libnewlib-dev.
include("${CMAKE_CURRENT_LIST_DIR}/bare-metal.cmake")
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_ASM_COMPILER arm-none-eabi-gcc)
