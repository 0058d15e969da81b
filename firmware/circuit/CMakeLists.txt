# The firmware around a user's circuit, as a cross build of its own. `polycirc circuit build` runs it.
cmake_minimum_required(VERSION 3.22)
include(../image.cmake)
project(polycirc_circuit_firmware LANGUAGES C CXX)

set(POLYCIRC_CIRCUIT "" CACHE PATH "The folder with the generated classifier.c and classifier.h")

# The call graph lets the host bound the stack.
add_compile_options(-fcallgraph-info=su -ffreestanding -ffunction-sections)
polycirc_add_image(firmware main.cpp "${POLYCIRC_CIRCUIT}/classifier.c"
  "${polycirc_root}/core/src/bits/crc32.cpp" "${polycirc_root}/core/src/link/frame.cpp")
target_include_directories(firmware PRIVATE "${POLYCIRC_CIRCUIT}"
  "${polycirc_root}/core/include" "${polycirc_root}/core/src")
