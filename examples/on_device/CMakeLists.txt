# A firmware project that uses core as an installed package. run.sh builds and emulates it.
cmake_minimum_required(VERSION 3.22)
set(POLYCIRC_STACK_BYTES 4096 CACHE STRING "The dense network lives on the stack")
# Start-up code and a linker script. Your own project has its own.
include(../../firmware/image.cmake)
project(on_device LANGUAGES CXX)

find_package(polycirc REQUIRED)

# Iris in tenths of a centimetre, as a C++ array.
file(STRINGS ../data/iris.csv rows REGEX "^[0-9]")
list(JOIN rows ",\n" rows)
string(REGEX REPLACE "([0-9])\\.([0-9])" "\\1 * 10 + \\2" rows "${rows}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/iris.cpp"
  "enum { setosa, versicolor, virginica };\nextern const unsigned char iris[] = {${rows}};\n")

foreach(image tables dense)
  polycirc_add_image(${image} ${image}.cpp "${CMAKE_CURRENT_BINARY_DIR}/iris.cpp")
  target_link_libraries(${image} PRIVATE polycirc::core)
endforeach()
