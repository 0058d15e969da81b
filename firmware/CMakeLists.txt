# The firmware for one board and one model, as a cross build of its own. `polycirc build` runs it.
cmake_minimum_required(VERSION 3.22)
include(image.cmake)
project(polycirc_firmware LANGUAGES CXX ASM)

set(POLYCIRC_MODEL "" CACHE FILEPATH "The .pcirc file to build in")
option(POLYCIRC_LEARNER "Include the code that learns" OFF)
set(POLYCIRC_KINDS "" CACHE STRING "The kinds of stage to include, between commas; empty is all")
if(POLYCIRC_KINDS)
  if(POLYCIRC_LEARNER)
    string(APPEND POLYCIRC_KINDS ",learning")
  endif()
  string(REPLACE "," "\",\"" kinds "${POLYCIRC_KINDS}")
  add_compile_definitions("POLYCIRC_KINDS=\"${kinds}\"")
endif()

# The call graph lets the host bound the stack.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fcallgraph-info=su>")
set(POLYCIRC_FIRMWARE ON)
add_subdirectory("${polycirc_root}/core" core)

configure_file("${POLYCIRC_MODEL}" model.pcirc COPYONLY)
set_source_files_properties(model.S PROPERTIES
  OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/model.pcirc")

polycirc_add_image(firmware device.cpp device_store.cpp main.cpp model.S store.cpp)
target_compile_definitions(firmware PRIVATE "POLYCIRC_LEARNER=$<BOOL:${POLYCIRC_LEARNER}>")
set_source_files_properties(device.cpp device_store.cpp main.cpp store.cpp PROPERTIES UNITY_GROUP device)
set_target_properties(firmware PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_link_libraries(firmware PRIVATE polycirc::core)
