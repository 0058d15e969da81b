# An image that scores any C classifier and counts its instructions. forests.py builds it.
cmake_minimum_required(VERSION 3.22)
include(../../firmware/image.cmake)
project(measure LANGUAGES C CXX)

set(SOURCES "" CACHE STRING "C files that define what main.cpp declares")
set(INCLUDES "" CACHE STRING "Folders that they need")
polycirc_add_image(measure main.cpp ${SOURCES})
target_include_directories(measure PRIVATE ${INCLUDES})
target_compile_options(measure PRIVATE -ffreestanding -ffunction-sections -fdata-sections)
