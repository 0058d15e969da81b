# What `polycirc circuit` does, from C++. Point CMAKE_PREFIX_PATH at an installed polycirc.
cmake_minimum_required(VERSION 3.22)
project(circuits LANGUAGES CXX)

find_package(polycirc REQUIRED COMPONENTS netlist)
add_executable(learn_xor main.cpp)
target_link_libraries(learn_xor PRIVATE polycirc::netlist)
add_executable(fit fit.cpp)
target_link_libraries(fit PRIVATE polycirc::netlist)
