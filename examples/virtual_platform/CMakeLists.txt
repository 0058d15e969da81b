# A SystemC platform with a classifier on its bus.
#   cmake -S examples/virtual_platform -B build/platform -DPOLYCIRC=/path/to/polycirc
#   cmake --build build/platform && cd build/platform && ./platform
cmake_minimum_required(VERSION 3.22)
project(virtual_platform LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)  # as Debian's SystemC is built

find_program(POLYCIRC polycirc REQUIRED)
find_package(verilator REQUIRED)

# Into the build folder, since the simulation reads the counters' first values from where it runs.
set(here "${CMAKE_CURRENT_BINARY_DIR}")
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
  "${POLYCIRC}" train "${CMAKE_CURRENT_SOURCE_DIR}/../data/iris.csv" --tables 30 --fan-in 4
  --counter-bits 4 -o "${here}/iris.pcirc")
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
  "${POLYCIRC}" emit verilog "${here}/iris.pcirc" --learner -o "${here}")
file(STRINGS "${here}/classifier.f" sources)
list(TRANSFORM sources PREPEND "${here}/")

add_executable(platform main.cpp)
target_include_directories(platform PRIVATE "${here}")
verilate(platform SYSTEMC SOURCES ${sources} TOP_MODULE classifier_axil PREFIX Vtop)
verilator_link_systemc(platform)
